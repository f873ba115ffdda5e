import time

from cardhall.local.loading import load_bot
from cardhall.local.match import LocalMatch
from cardhall.online.connections import LocalConnection
from cardhall.rules import GAMES


def test_in_a_race_a_bot_waits_its_delay_and_the_players_moves_do_not_put_it_off(monkeypatch):
    match = LocalMatch("1", GAMES["flip"], ["ada", "house:eager"], bytes(32), {"pace": "live"})
    while match.referee.to_act != [0, 1]:
        match.move(seat := match.referee.to_act[0], match.referee.legal(seat)[0])
    connection, before = LocalConnection(match, {1: load_bot("house:eager")}, delay=0.05), match.referee.seq
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    assert connection.look(before, seconds=1)[1] == []
    monkeypatch.setattr(time, "monotonic", lambda: 100.04)
    moved = connection.move(0, match.referee.legal(0)[0])
    assert connection.look(moved, seconds=1)[1] == []
    monkeypatch.setattr(time, "monotonic", lambda: 100.06)
    assert [entry["seat"] for entry in connection.look(moved, seconds=1)[1]] == [1]
