from django.urls import path

from . import guests, views

urlpatterns = [
    path("users", views.Users.as_view()),
    path("keys", views.Keys.as_view()),
    path("keys/<int:id>", views.OneKey.as_view()),
    path("me", views.Me.as_view()),
    path("bots", views.Bots.as_view()),
    path("bots/<str:name>", views.OneBot.as_view()),
    path("bots/<str:name>/key", views.BotKey.as_view()),
    path("guests", guests.Guests.as_view()),
    path("guests/<str:name>/key", guests.GuestKey.as_view()),
    path("guests/<str:name>", guests.OneGuest.as_view()),
]
