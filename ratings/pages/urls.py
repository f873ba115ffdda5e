from django.urls import path

from . import ladder

urlpatterns = [path("ratings/<str:game>", ladder.ladder, name="ladder")]
