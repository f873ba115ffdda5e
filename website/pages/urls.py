from django.urls import path

from . import bots, home, manual, players

urlpatterns = [
    path("", home.home, name="home"),
    path("manual", manual.page, name="manual"),
    path("manual/<path:name>", manual.page, name="manual"),
    path("players/<str:name>", players.player, name="player"),
    path("bots/<str:name>", bots.bot, name="bot"),
    path("bots/<str:name>/review", bots.review, name="bot-review"),
    path("bots/<str:name>/ping", bots.ping, name="bot-ping"),
    path("bots/<str:name>/errors", bots.errors, name="bot-errors"),
]
