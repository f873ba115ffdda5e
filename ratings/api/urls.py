from django.urls import path

from . import ratings

urlpatterns = [
    path("ratings", ratings.Ladder.as_view()),
    path("ratings/ledger", ratings.Ledger.as_view()),
    path("ratings/history", ratings.History.as_view()),
    path("ratings/head-to-head", ratings.HeadToHead.as_view()),
]
