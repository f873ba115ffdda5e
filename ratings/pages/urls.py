from django.urls import path
from django.views.generic import RedirectView

from . import ladder

urlpatterns = [
    path("ratings", RedirectView.as_view(url="/ratings/uno-flip")),
    path("ratings/<str:game>", ladder.ladder, name="ladder"),
]
