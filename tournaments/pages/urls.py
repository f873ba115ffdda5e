from django.urls import path

from . import events

urlpatterns = [
    path("tournaments", events.index, name="tournaments"),
    path("tournaments/new", events.create, name="new-tournament"),
    path("tournaments/<str:id>", events.tournament, name="tournament"),
    path("tournaments/<str:id>/start", events.run, {"start": True}, name="tournament-start"),
    path("tournaments/<str:id>/cancel", events.run, {"start": False}, name="tournament-cancel"),
    path("tournaments/<str:id>/enter", events.enter, {"page": "tournament"}, name="tournament-enter"),
    path("tournaments/<str:id>/withdraw", events.withdraw, {"page": "tournament"}, name="tournament-withdraw"),
    path("schedules/<str:id>", events.schedule, name="schedule"),
    path("schedules/<str:id>/enter", events.enter, {"page": "schedule"}, name="schedule-enter"),
    path("schedules/<str:id>/withdraw", events.withdraw, {"page": "schedule"}, name="schedule-withdraw"),
]
