from django.urls import path

from . import bots, home, players

urlpatterns = [
    path("", home.home, name="home"),
    path("players/<str:name>", players.player, name="player"),
    path("bots/<str:name>", bots.bot, name="bot"),
    path("bots/<str:name>/errors", bots.errors, name="bot-errors"),
]
