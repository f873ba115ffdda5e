from django.urls import path

from tournaments.models import Schedule, Tournament
from tournaments.services.tournaments import cancel, start

from . import entering, joining, organising, roster, tournaments

urlpatterns = [
    path("tournaments", tournaments.index, name="tournaments"),
    path("tournaments/forecast", organising.forecast_in_words, name="tournament-forecast"),
    path("tournaments/version-duel", organising.duel_versions, name="version-duel"),
    path("tournaments/<str:id>/start", organising.confirm, {"service": start}, name="tournament-start"),
    path("tournaments/<str:id>/cancel", organising.confirm, {"service": cancel}, name="tournament-cancel"),
    path("tournaments/<str:id>/join", joining.join, name="tournament-join"),
    path("tournaments/<str:id>/class", roster.show, name="roster"),
    path("tournaments/<str:id>/class/save", roster.save, name="roster-save"),
    path("tournaments/<str:id>/class/links", roster.links, name="roster-links"),
    path("tournaments/<str:id>/class/delete", roster.delete, name="roster-delete"),
    path("tournaments/<str:id>/class/<int:student>", roster.extend, name="student"),
    path("tournaments/<str:id>/class/<int:student>/link", roster.renew_link, name="student-link"),
    path("tournaments/<str:id>/class/<int:student>/delete", roster.delete, name="student-delete"),
    path("schedules/<str:id>/pause", organising.set_paused, {"paused": True}, name="schedule-pause"),
    path("schedules/<str:id>/resume", organising.set_paused, {"paused": False}, name="schedule-resume"),
    path("schedules/<str:id>/run", organising.run_now, name="schedule-run"),
    path("schedules/<str:id>/delete", organising.delete, name="schedule-delete"),
]
for kind, model in (("tournament", Tournament), ("schedule", Schedule)):
    urlpatterns += [
        path(f"{kind}s/new", organising.create, {"model": model}, name=f"new-{kind}"),
        path(f"{kind}s/<str:id>", tournaments.show, {"model": model}, name=kind),
        path(f"{kind}s/<str:id>/edit", organising.edit, {"model": model}, name=f"{kind}-edit"),
        path(f"{kind}s/<str:id>/enter", entering.enter, {"model": model}, name=f"{kind}-enter"),
        path(f"{kind}s/<str:id>/withdraw", entering.withdraw, {"model": model}, name=f"{kind}-withdraw"),
    ]
