from django.urls import path

from . import entering, joining, roster, schedules, tournaments

urlpatterns = [
    path("tournaments", tournaments.index, name="tournaments"),
    path("tournaments/new", tournaments.create, name="new-tournament"),
    path("tournaments/forecast", tournaments.forecast_in_words, name="tournament-forecast"),
    path("tournaments/version-duel", tournaments.duel_versions, name="version-duel"),
    path("tournaments/<str:id>", tournaments.show, name="tournament"),
    path("tournaments/<str:id>/edit", tournaments.edit, name="tournament-edit"),
    path("tournaments/<str:id>/start", tournaments.start, name="tournament-start"),
    path("tournaments/<str:id>/cancel", tournaments.cancel, name="tournament-cancel"),
    path("tournaments/<str:id>/enter", entering.enter, {"kind": "tournament"}, name="tournament-enter"),
    path("tournaments/<str:id>/withdraw", entering.withdraw, {"kind": "tournament"}, name="tournament-withdraw"),
    path("tournaments/<str:id>/join", joining.join, name="tournament-join"),
    path("tournaments/<str:id>/class", roster.show, name="roster"),
    path("tournaments/<str:id>/class/save", roster.save, name="roster-save"),
    path("tournaments/<str:id>/class/links", roster.links, name="roster-links"),
    path("tournaments/<str:id>/class/delete", roster.delete, name="roster-delete"),
    path("tournaments/<str:id>/class/<int:student>", roster.extend, name="student"),
    path("tournaments/<str:id>/class/<int:student>/link", roster.renew_link, name="student-link"),
    path("tournaments/<str:id>/class/<int:student>/delete", roster.delete, name="student-delete"),
    path("schedules/new", schedules.create, name="new-schedule"),
    path("schedules/<str:id>", schedules.show, name="schedule"),
    path("schedules/<str:id>/edit", schedules.edit, name="schedule-edit"),
    path("schedules/<str:id>/pause", schedules.set_paused, {"paused": True}, name="schedule-pause"),
    path("schedules/<str:id>/resume", schedules.set_paused, {"paused": False}, name="schedule-resume"),
    path("schedules/<str:id>/run", schedules.run_now, name="schedule-run"),
    path("schedules/<str:id>/delete", schedules.delete, name="schedule-delete"),
    path("schedules/<str:id>/enter", entering.enter, {"kind": "schedule"}, name="schedule-enter"),
    path("schedules/<str:id>/withdraw", entering.withdraw, {"kind": "schedule"}, name="schedule-withdraw"),
]
