from django.urls import path

from . import results, roster, schedules, tournaments

urlpatterns = [
    path("tournaments", tournaments.Tournaments.as_view()),
    path("tournaments/<str:id>", tournaments.OneTournament.as_view()),
    path("tournaments/<str:id>/start", tournaments.Start.as_view()),
    path("tournaments/<str:id>/cancel", tournaments.Cancel.as_view()),
    path("tournaments/<str:id>/entries", tournaments.Entries.as_view()),
    path("tournaments/<str:id>/entries/<str:bot>", tournaments.OneEntry.as_view()),
    path("tournaments/<str:id>/code", tournaments.Code.as_view()),
    path("tournaments/<str:id>/roster", roster.Roster.as_view()),
    path("tournaments/<str:id>/roster/<int:student>", roster.OneStudent.as_view()),
    path("tournaments/<str:id>/standings", results.Standings.as_view()),
    path("tournaments/<str:id>/cross-table", results.CrossTable.as_view()),
    path("tournaments/<str:id>/pairings", results.Pairings.as_view()),
    path("tournaments/<str:id>/bracket", results.Bracket.as_view()),
    path("tournaments/<str:id>/duel", results.DuelCourse.as_view()),
    path("schedules", schedules.Schedules.as_view()),
    path("schedules/<str:id>", schedules.OneSchedule.as_view()),
    path("schedules/<str:id>/pause", schedules.Pause.as_view()),
    path("schedules/<str:id>/resume", schedules.Resume.as_view()),
    path("schedules/<str:id>/run", schedules.RunNow.as_view()),
    path("schedules/<str:id>/standings", results.Season.as_view()),
    path("schedules/<str:id>/entries", schedules.StandingEntries.as_view()),
    path("schedules/<str:id>/entries/<str:bot>", schedules.OneStandingEntry.as_view()),
]
