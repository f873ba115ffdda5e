"""Uploads whose checks a test decides."""

from datetime import timedelta

import pytest
from django.utils import timezone

from cardhall.rules import GAMES
from cardhall.sandbox import Check
from games.models import Seat
from hosting.services import checks
from players.models import Player
from tests.support.hosting import upload
from tests.support.sandbox import component
from tournaments.models import Student

SHORT = {"options": {"max_moves": 4}, "matches_per_pairing": 1}


@pytest.fixture
def submit(hall, monkeypatch):
    """Uploads a tiny component, which needs no runner built. Its check is made to pass in `games`."""
    monkeypatch.setattr(
        checks, "_check", lambda version: Check(passes.get((version.bot.name, version.number), list(GAMES)), "")
    )
    owners, passes = {}, {}

    def submit(name, checked=True, code=None, games=GAMES):
        if name not in owners:
            owners[name] = hall.api.sign_up(f"owner-of-{name}")
            hall.bots(name, owner=owners[name], online=False)
        hall.time.passes(1)
        passes[name, upload(owners[name], name, code or component())["number"]] = list(games)
        if checked:
            hall.tasks.run()
        hall.time.passes(1)
        return owners[name]

    return submit


def in_seconds(seconds):
    return (timezone.now() + timedelta(seconds=seconds)).isoformat()


def version_that_plays(hall, path, name="rex"):
    hall.organiser.ok("POST", f"{path}/start")
    hall.tasks.run()
    assert hall.organiser.ok("GET", path)["status"] == "finished"
    row = next(row for row in hall.organiser.all(f"{path}/standings") if row["player"] == name)
    seats = Seat.objects.filter(match__tournament=path.split("/")[-1], player__name=name)
    assert {seat.version for seat in seats} == {row["version"]}
    return row["version_number"]


def give_an_extension(path, bot, seconds=60):
    owner = Player.objects.get(name=bot).owner
    Student.objects.create(tournament_id=path.split("/")[-1], name="Late", owner=owner, deadline=in_seconds(seconds))
