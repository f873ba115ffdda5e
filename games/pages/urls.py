from django.urls import path

from . import catalogue, lists, replays, seating, table

urlpatterns = [
    path("play", seating.play, name="play"),
    path("rules/<str:game>", catalogue.how_to_play, name="rules"),
    path("matches", lists.matches, name="matches"),
    path("matches/<str:id>", table.match, name="match"),
    path("matches/<str:id>/join", seating.join, name="join"),
    path("matches/<str:id>/leave", seating.leave, name="leave"),
    path("matches/<str:id>/fill", seating.fill, name="fill"),
    path("matches/<str:id>/cancel", seating.cancel, name="cancel-table"),
    path("matches/<str:id>/missed", seating.missed_rematch, name="missed-rematch"),
    path("matches/<str:id>/start", seating.start, name="start"),
    path("matches/<str:id>/again", seating.again, name="again"),
    path("matches/<str:id>/positions", replays.stored_positions, name="positions"),
    path("replay", replays.open_file, name="replay"),
    path("replay/positions", replays.file_positions, name="file-positions"),
    path("replay/review", replays.file_review, name="file-review"),
]
