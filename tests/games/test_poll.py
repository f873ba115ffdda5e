"""A web process finds what other processes changed, for its own waiters alone."""

from contextlib import closing

import pytest

from common.waiting.notifications import Subscription
from games import topics
from games.realtime import poll
from games.storage import matches as stored
from players.models import Player
from tests.support.fixtures import as_another_process


def is_woken(topic):
    with closing(Subscription(topic)) as subscription:
        poll.Poll().look()
    return subscription.notified


def id_of(client):
    return Player.objects.get(name=client.name).pk


def test_a_move_that_left_changed_at_alone_is_found(seat_all, ada, bob, time):
    duel = seat_all(ada, bob)
    time.passes(1.9)
    as_another_process(duel.step)
    time.passes(1.9)  # its commit was that slow, so a look just now missed it
    assert is_woken(topics.of_match(duel.id))


def test_a_player_is_woken_for_a_turn_and_for_an_ending(duel):
    as_another_process(duel.step)
    mover, other = duel.mover, duel.other
    assert [is_woken(topics.of_player(id_of(each))) for each in (mover, other)] == [True, False]
    as_another_process(lambda: mover.ok("POST", f"/matches/{duel.id}/resign"))
    assert is_woken(topics.of_player(id_of(other)))


def test_an_app_is_woken_for_its_guests(ada, bob):
    guests = [ada.ok("POST", "/guests", {})["name"] for _ in range(2)]
    as_another_process(lambda: ada.new_match(*guests))
    assert [is_woken(topics.of_guests(id_of(each))) for each in (ada, bob)] == [True, False]


@pytest.mark.parametrize("ended", [False, True])
def test_a_match_that_no_one_here_waits_for_is_not_read(duel, ada, staff, monkeypatch, ended):
    as_another_process(duel.step)
    if ended:
        as_another_process(lambda: ada.ok("POST", f"/matches/{duel.id}/resign"))
    read = []
    monkeypatch.setattr(stored, "read", lambda match_ids: read.extend(match_ids) or [])
    for topic in (topics.of_player(id_of(staff)), topics.of_guests(id_of(ada)), topics.of_match("another")):
        is_woken(topic)
    assert read == []
    is_woken(topics.of_match(duel.id))
    assert read == [duel.id]
