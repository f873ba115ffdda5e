import pytest

from cardhall.bots import house
from cardhall.rules import GAMES
from players.services.house import add_if_missing
from ratings import pairing, selectors


@pytest.fixture
def ladder(hall, settings, monkeypatch):
    """The hall with ladder play on, for Flip alone, among its quick house bots."""
    quick = {name: bot for name, bot in house.house_bots("flip").items() if bot.quick}
    monkeypatch.setattr(selectors, "GAMES", {"flip": GAMES["flip"]})
    monkeypatch.setattr(selectors, "house_bots", lambda _: quick)
    monkeypatch.setattr(pairing, "_QUICK_HOUSE_SECONDS", 0.3)  # so that few of their matches are played
    settings.LADDER_CORES = 1
    for name in quick:
        add_if_missing(name)
    return hall
