from django.urls import path

from . import history, matches, play, schema, seats  # noqa: F401 (`schema` registers its extension)

urlpatterns = [
    path("play", play.Play.as_view()),
    path("matches/<str:id>/moves", play.Moves.as_view()),
    path("matches/<str:id>", matches.OneMatch.as_view()),
    path("matches", matches.Matches.as_view()),
    path("matches/<str:id>/join", seats.Join.as_view()),
    path("matches/<str:id>/decline", seats.Decline.as_view()),
    path("matches/<str:id>/resign", seats.Resign.as_view()),
    path("matches/<str:id>/leave", seats.Leave.as_view()),
    path("matches/<str:id>/fill", seats.Fill.as_view()),
    path("matches/<str:id>/hold", seats.Hold.as_view()),
    path("matches/<str:id>/start", seats.Start.as_view()),
    path("matches/<str:id>/void", matches.Void.as_view()),
    path("matches/<str:id>/notes", history.Notes.as_view()),
    path("matches/<str:id>/log", history.Log.as_view()),
    path("matches/<str:id>/stream", history.Stream.as_view()),
    path("matches/<str:id>/export", history.Export.as_view()),
    path("matches/<str:id>/review", history.Review.as_view()),
    path("games", matches.Games.as_view()),
    path("games/<str:slug>/rules", matches.Rules.as_view()),
    path("bots/<str:name>/ping", play.Ping.as_view()),
    path("bots/<str:name>/incidents", play.Incidents.as_view()),
]
