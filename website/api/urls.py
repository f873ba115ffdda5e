from django.urls import path

from . import profiles

urlpatterns = [path("players/<str:name>", profiles.ProfileView.as_view())]
