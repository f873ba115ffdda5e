"""A bot that calls is soon online, whoever has its row locked."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection, transaction

from common.waiting.notifications import Subscription
from games import topics
from games.services.opening import lock_players
from players.models import Player
from players.services import presence
from runtime import background


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no row locks.")
def test_a_call_during_the_start_of_a_tournament_is_recorded_as_soon_as_the_lock_goes(ada, monkeypatch):
    def call():
        with closing(connection):
            return client.post("/play", json={}).status_code

    monkeypatch.setattr(presence, "skipped", threading.Event())
    monkeypatch.setattr(background, "_PRESENCE_SECONDS", 3600)  # so only the skipped call can wake the job
    client = ada.new_bot("zed")
    bot = Player.objects.get(name="zed")
    with transaction.atomic(), ThreadPoolExecutor(1) as elsewhere:
        lock_players([bot.pk])
        assert elsewhere.submit(call).result() == 200
    assert not Player.objects.get(pk=bot.pk).online
    assert presence.skipped.is_set()

    with closing(Subscription(topics.of_player(bot.pk))):
        background._keep_waiters_online()
    assert Player.objects.get(pk=bot.pk).online
    assert not presence.skipped.is_set()
