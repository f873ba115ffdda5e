"""Fits strengths. It takes seconds for a big ladder, so no request and no lock waits on it."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from common.claims import claim
from common.enqueue import enqueue_on_commit
from players.models import Player
from ratings import matchmaker, selectors
from ratings.all_play_all import BASE_BOT, AllPlayAll
from ratings.models import STALE, Fitted, HeadToHead, Ladder, LadderMatch, Strength

from . import budget

Version = tuple[int, str]
"""A player's id, and one of its versions."""

_RETRY_LOST_TASK = timedelta(seconds=30)
# The pause after a fit: at least so many seconds, and so many times the CPU time that the fit took.
_USUAL_PAUSE = (2, 30)
# Placement waits for each fit, so fits come sooner then, and the ladder's budget pays for them.
_PLACING_PAUSE = (0.5, 3)


def enqueue_due_fits(model: type[Fitted], task: str) -> None:
    due = model._default_manager.filter(STALE, fit_after__lte=timezone.now())
    for key in claim(due, fit_after=timezone.now() + _RETRY_LOST_TASK):
        enqueue_on_commit(task, key, queue="bulk")


def refit_if_field_shrank(entrants: Mapping[str, Sequence[Player]]) -> None:
    """A bot that leaves a field changes everyone's strength, though no result has come in."""
    present = {(game, each.pk, each.version) for game in entrants for each in selectors.field_of(game, entrants[game])}
    fitted = set(Strength.objects.filter(in_field=True).values_list("game", "player", "version"))
    for game in {game for game, *_ in fitted - present}:
        Ladder.objects.filter(~STALE, game=game).update(revision=F("revision") + 1)


def fit_ladder(game: str) -> None:
    """Each version of a bot is a player of its own."""
    seen, began = Ladder.objects.filter(STALE, game=game).first(), time.process_time()
    if seen is None:
        return
    strengths = _fit(game)
    placing = LadderMatch.objects.filter(game=game, revision__gt=seen.fitted_revision).exists()
    with transaction.atomic():
        ladder = Ladder.lock(game)
        if ladder.fitted_revision < seen.revision:
            Strength.objects.filter(game=game).delete()
            Strength.objects.bulk_create(strengths, batch_size=1000)
            ladder.fitted_revision = seen.revision
            ladder.fit_after = next_fit_after(began, _PLACING_PAUSE if placing else _USUAL_PAUSE)
            ladder.save()
        if placing:
            budget.charge(time.process_time() - began)


def next_fit_after(began: float, pause: tuple[float, float] = _USUAL_PAUSE) -> datetime:
    """`began` is the `time.process_time()` at which this fit started."""
    least, factor = pause
    return timezone.now() + timedelta(seconds=max(least, factor * (time.process_time() - began)))


def _fit(game: str) -> list[Strength]:
    records = HeadToHead.objects.filter(game=game, player__lt=F("opponent"), two_seat_matches__gt=0).order_by("id")
    rows = records.values_list(
        "player", "version", "opponent", "opponent_version", "two_seat_points", "two_seat_matches"
    )
    results = [(row[:2], row[2:4], row[4], row[5] - row[4]) for row in rows]
    entrants = selectors.entrants().get(game, [])
    field = {(player.pk, player.version) for player in selectors.field_of(game, entrants)}
    players = Player.objects.filter(ratings__game=game)
    owners = dict(players.values_list("pk", "owner"))
    house = dict(players.filter(kind=Player.Kind.HOUSE).values_list("pk", "name"))
    matches: Counter[Version] = Counter()
    for one, other, won, lost in results:
        matches.update({one: round(won + lost) * (other in field), other: round(won + lost) * (one in field)})
    base = next((version for version in matches if house.get(version[0]) == BASE_BOT), (0, ""))
    fit = AllPlayAll(results, field, base, {version: owners.get(version[0]) for version in matches})

    has_bots, slow = any(player.is_bot for player in entrants), selectors.slow_house_bots(game)
    base_wants = matchmaker.base_matches_wanted(matches[base], len(field) - 1, fit.shared_margin)
    strengths = []
    for version, estimate in fit.strengths.items():
        row = Strength(game=game, player_id=version[0], version=version[1], **estimate._asdict())
        row.in_field, row.matches, name = version in field, matches[version], house.get(row.player_id)
        if name and (name in slow or not has_bots):
            wanted, waits = max(0, matchmaker.HOUSE_MATCHES - row.matches), False
        else:
            own = matchmaker.matches_wanted(row.matches, row.margin, fit.shared_margin)
            wanted = base_wants if version == base else own
            waits = base_wants > 0 and row.margin > matchmaker.TARGET_MARGIN  # the base bot's matches will narrow it
        row.matches_wanted, row.placed = wanted, not (wanted or waits)
        strengths.append(row)
    return strengths
