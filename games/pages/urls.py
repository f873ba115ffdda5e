from django.urls import path

from . import lists, seating, table, webhooks

urlpatterns = [
    path("play", seating.play, name="play"),
    path("rules/<str:game>", table.how_to_play, name="rules"),
    path("matches", lists.matches, name="matches"),
    path("matches/<str:id>", table.match, name="match"),
    path("matches/<str:id>/join", seating.join, name="join"),
    path("matches/<str:id>/again", seating.again, name="again"),
    path("matches/<str:id>/positions", table.positions, name="positions"),
    path("bots/<str:name>/ping", webhooks.ping, name="bot-ping"),
]
