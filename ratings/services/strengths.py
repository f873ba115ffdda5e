"""Fits Bradley–Terry strengths. It takes seconds for a big ladder, so no request and no lock waits on it."""

import time
from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from cardhall.stats import Estimate, bradley_terry
from common.claims import claim
from common.enqueue import enqueue_on_commit
from players.models import Player
from ratings import matchmaker, scale, selectors
from ratings.matchmaker import Contender
from ratings.models import HeadToHead, Ladder, LadderMatch, Strength
from ratings.models.fitted import STALE, Fitted

from . import budget, locks

Version = tuple[int, str]
"""A player's id, and one of its versions."""

_RETRY_LOST_TASK = timedelta(seconds=30)
# The pause after a fit: at least so many seconds, and so many times the CPU time that the fit took.
_USUAL_PAUSE = (2, 30)
# Placement waits for each fit, so fits come sooner then, and the ladder's budget pays for them.
_PLACING_PAUSE = (0.5, 3)


def sweep() -> None:
    enqueue_due_fits(Ladder, "ratings.fit_ladder")


def enqueue_due_fits(model: type[Fitted], task: str) -> None:
    due = model._default_manager.filter(STALE, fit_after__lte=timezone.now())
    for key in claim(due, fit_after=timezone.now() + _RETRY_LOST_TASK):
        enqueue_on_commit(task, key, queue="bulk")


def fit_ladder(game: str) -> None:
    """Each version of a bot is a player of its own, so an old one's results still place its opponents."""
    seen, began = Ladder.objects.filter(STALE, game=game).first(), time.process_time()
    if seen is None:
        return
    strengths = _fit(game)
    placing = LadderMatch.objects.filter(game=game, revision__gt=seen.fitted_revision).exists()
    with transaction.atomic():
        ladder = locks.ladder(game)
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
    records = HeadToHead.objects.filter(game=game).order_by("id")
    rows = records.values_list("player", "version", "opponent", "opponent_version", "evidence")
    points = {(row[:2], row[2:4]): row[4] for row in rows}
    results = [(one, other, won, points[other, one]) for (one, other), won in points.items() if one < other]
    matches: defaultdict[Version, float] = defaultdict(float)
    for (one, other), won in points.items():
        matches[one] += won + points[other, one]

    players = Player.objects.filter(ratings__game=game, is_active=True).values_list("name", "pk", "version")
    present = {name: (pk, version) for name, pk, version in players}
    fixed = scale.anchors(game)
    house = Player.objects.filter(name__in=fixed).values_list("name", "pk", "version")
    anchors = {(pk, version): fixed[name] for name, pk, version in house if (pk, version) in matches}
    fit = bradley_terry(results, anchors=anchors)
    if not anchors:  # no one has played the house yet, so the mean of the field stands in for it
        fit = {version: Estimate(*(scale.BASE_STRENGTH + figure for figure in each)) for version, each in fit.items()}

    slow = {present.get(name) for name in selectors.slow_house_bots(game)}
    costs = selectors.match_seconds(game)
    contenders = {
        version: Contender(
            fit[version], round(matches[version]), information, version in slow, costs.get(version[0], 0)
        )
        for version, information in matchmaker.information(results, fit).items()
    }
    field = [contenders[version] for version in present.values() if version in contenders]
    return [
        Strength(
            game=game,
            player_id=player_id,
            version=version,
            **contender.strength._asdict(),
            matches=contender.matches,
            information=contender.information,
            placed=bool(anchors) and matchmaker.is_placed(contender, field),
        )
        for (player_id, version), contender in contenders.items()
    ]
