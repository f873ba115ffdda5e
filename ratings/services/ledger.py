"""The Elo ledger, and the ratings and head-to-head records that follow from it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby, permutations
from operator import attrgetter
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import Min, Q

from cardhall.stats.elo import elo_changes, pair_score
from games.models import Match, Seat
from players.models import Player
from players.services import staff_log
from ratings.models import HeadToHead, Ladder, LedgerRow, Rating

from . import strengths

M = TypeVar("M", Rating, HeadToHead)
_MOST_PLAYERS_PAIRED = 200
_ROWS_PER_INSERT = 1000


class SeatResult(NamedTuple):
    """How one player did in one match."""

    match_id: str
    at: datetime
    player_id: int
    version: str
    rank: int


Result = list[SeatResult]
Pair = tuple[int, str, int, str]
_PAIR = ("player_id", "version", "opponent_id", "opponent_version")


def apply_results(ladder: Ladder, ended: Sequence[Match]) -> None:
    """Enter the rated matches that have finished, and take out those that were voided. The ladder must be locked."""
    entered = LedgerRow.objects.filter(match__in=[match.pk for match in ended])
    first_rows = dict(entered.values_list("match").annotate(Min("id")))
    voided = {match.pk for match in ended if not match.result} & set(first_rows)
    new = [match for match in ended if match.result and match.pk not in first_rows]
    if not (voided or new):
        return
    again = _remove_from(ladder.game, min(first_rows[match_id] for match_id in voided)) if voided else []
    _append(ladder, [result for result in again if result[0].match_id not in voided] + _results(new))


def rebuild(game: str, caller: Player | None = None) -> int:
    """Recompute a ladder from its matches, in the order that they were entered. Returns how many there are."""
    with transaction.atomic():
        ladder = Ladder.lock(game)
        order = dict(LedgerRow.objects.filter(game=game).values_list("match").annotate(Min("id")))
        results = _results(Match.objects.filter(game=game, rated=True, status=Match.Status.FINISHED))
        results.sort(key=lambda result: order.get(result[0].match_id, math.inf))
        for model in (LedgerRow, Rating, HeadToHead):
            model.objects.filter(game=game).delete()
        _append(ladder, results)
        staff_log.record(caller, ladder, f"Rebuilt the ratings from {len(results):,} matches.")
    strengths.fit_ladder(game)
    return len(results)


def _results(matches: Iterable[Match]) -> list[Result]:
    """The matches' results, oldest end first, leaving out any match that has just been voided."""
    seats = Seat.objects.filter(match__in=matches, rank__isnull=False).order_by("match__ended_at", "match", "number")
    return _by_match(seats.values_list("match", "match__ended_at", "player", "version", "rank"))


def _by_match(rows: Iterable[Sequence[object]]) -> list[Result]:
    return [list(seats) for _, seats in groupby(map(SeatResult._make, rows), key=lambda seat: seat.match_id)]


def _append(ladder: Ladder, results: Sequence[Result]) -> None:
    game, totals, rows = ladder.game, _Totals(ladder.game, results), []
    for result in results:
        ratings = [totals.ratings[seat.player_id] for seat in result]
        before, ks = [rating.rating for rating in ratings], [rating.k for rating in ratings]
        changes = elo_changes(before, [seat.rank for seat in result], ks)
        totals.tally(result, 1)
        for seat, rating, old, change, k in zip(result, ratings, before, changes, ks, strict=True):
            rating.rating = old + change
            rows.append(
                LedgerRow(game=game, **seat._asdict(), number=rating.matches, before=old, after=rating.rating, k=k)
            )
        if len(rows) >= _ROWS_PER_INSERT:  # a rebuild would otherwise hold a whole ledger in memory
            LedgerRow.objects.bulk_create(rows)
            rows = []
    LedgerRow.objects.bulk_create(rows)
    totals.save()
    ladder.revision += 1
    ladder.save()


def _remove_from(game: str, first_row: int) -> list[Result]:
    """Undo a row and all later ones. Returns their results, oldest first."""
    tail = LedgerRow.objects.filter(game=game, id__gte=first_row)
    results = _by_match(tail.order_by("id").values_list("match", "at", "player", "version", "rank"))
    totals = _Totals(game, results)
    for result in results:
        totals.tally(result, -1)
    for player_id, before in tail.order_by("-id").values_list("player", "before"):
        totals.ratings[player_id].rating = before
    tail.delete()
    totals.save()
    return results


class _Totals:
    """The ratings and head-to-head records that some results touch, changed in memory and saved together."""

    def __init__(self, game: str, results: Sequence[Result]) -> None:
        # New rows get their ids in this order, and a rebuild must give the same one, since ids break ties.
        pairs = dict.fromkeys(_pair(own, other) for result in results for own, other in permutations(result, 2))
        players = list(dict.fromkeys(seat.player_id for result in results for seat in result))
        self.ratings = {player: Rating(game=game, player_id=player) for player in players}
        self.ratings |= {rating.player_id: rating for rating in Rating.objects.filter(game=game, player__in=players)}
        self.records = {pair: HeadToHead(game=game, **dict(zip(_PAIR, pair, strict=True))) for pair in pairs}
        for record in HeadToHead.objects.filter(_between(pairs), game=game):
            if (pair := attrgetter(*_PAIR)(record)) in pairs:
                self.records[pair] = record

    def tally(self, result: Result, times: int) -> None:
        for own in result:
            best_other = min(other.rank for other in result if other is not own)
            self.ratings[own.player_id].tally(pair_score(own.rank, best_other), times)
        for own, other in permutations(result, 2):
            record, score = self.records[_pair(own, other)], pair_score(own.rank, other.rank)
            record.tally(score, times)
            if len(result) == 2:
                record.two_seat_matches += times
                record.two_seat_points += times * score

    def save(self) -> None:
        _save(Rating, ["rating"], list(self.ratings.values()))
        _save(HeadToHead, ["two_seat_matches", "two_seat_points"], list(self.records.values()))


def _pair(own: SeatResult, other: SeatResult) -> Pair:
    return own.player_id, own.version, other.player_id, other.version


def _between(pairs: Iterable[Pair]) -> Q:
    """A filter for the records of the players that met, or for all of their records if there are too many."""
    opponents = defaultdict(set)
    for player, _, opponent, _ in pairs:
        opponents[player].add(opponent)
    if not 0 < len(opponents) <= _MOST_PLAYERS_PAIRED:
        return Q(player__in=list(opponents))
    return Q(*(Q(player=own, opponent__in=others) for own, others in opponents.items()), _connector=Q.OR)


def _save(model: type[M], figures: list[str], rows: list[M]) -> None:
    if emptied := [row.pk for row in rows if not row.matches]:
        model.objects.filter(pk__in=emptied).delete()
    model.objects.bulk_create(
        [row for row in rows if row.matches],
        batch_size=_ROWS_PER_INSERT,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["wins", "draws", "losses", *figures],
    )
