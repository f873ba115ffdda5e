"""The Elo ledger, and the ratings and head-to-head records that follow from it."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby, permutations
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import Min, Q

from cardhall.stats import elo_changes, pair_score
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


def apply_results(ladder: Ladder, ended: Sequence[Match]) -> None:
    """Enter the rated matches that have finished, and take out those that were voided. The ladder must be locked."""
    entered = LedgerRow.objects.filter(match__in=[match.pk for match in ended])
    first_rows = dict(entered.values_list("match").annotate(Min("id")))
    voided = {match.pk for match in ended if not match.result} & set(first_rows)
    new = [match for match in ended if match.result and match.pk not in first_rows]
    if not (voided or new):
        return
    again = _remove_from(ladder.game, min(first_rows[match_id] for match_id in voided)) if voided else []
    _append(ladder.game, [result for result in again if result[0].match_id not in voided] + _results(new))
    ladder.revision += 1
    ladder.save()


def rebuild(game: str, caller: Player | None = None) -> int:
    """Recompute a ladder from its matches, in the order that they were entered. Returns how many there are."""
    with transaction.atomic():
        ladder = Ladder.lock(game)
        order = dict(LedgerRow.objects.filter(game=game).values_list("match").annotate(Min("id")))
        results = _results(Match.objects.filter(game=game, rated=True, status=Match.Status.FINISHED))
        results.sort(key=lambda result: order.get(result[0].match_id, math.inf))
        for model in (LedgerRow, Rating, HeadToHead):
            model.objects.filter(game=game).delete()
        _append(game, results)
        ladder.revision += 1
        ladder.save()
        staff_log.record(caller, ladder, f"Rebuilt the ratings from {len(results):,} matches.")
    strengths.fit_ladder(game)
    return len(results)


def _results(matches: Iterable[Match]) -> list[Result]:
    """The matches' results, oldest end first, leaving out any match that has just been voided."""
    seats = Seat.objects.filter(match__in=matches, rank__isnull=False).order_by("match__ended_at", "match", "number")
    return _by_match(seats.values_list("match", "match__ended_at", "player", "version", "rank"))


def _by_match(rows: Iterable[Sequence[object]]) -> list[Result]:
    return [list(seats) for _, seats in groupby(map(SeatResult._make, rows), key=lambda seat: seat.match_id)]


def _append(game: str, results: Sequence[Result]) -> None:
    totals, rows = _Totals(game, results), []
    for result in results:
        ratings = [totals.rating(seat.player_id) for seat in result]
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


def _remove_from(game: str, first_row: int) -> list[Result]:
    """Undo a row and all later ones. Returns their results, oldest first."""
    tail = LedgerRow.objects.filter(game=game, id__gte=first_row)
    results = _by_match(tail.order_by("id").values_list("match", "at", "player", "version", "rank"))
    totals = _Totals(game, results)
    for result in results:
        totals.tally(result, -1)
    for player_id, before in tail.order_by("-id").values_list("player", "before"):
        totals.rating(player_id).rating = before
    tail.delete()
    totals.save()
    return results


class _Totals:
    """The ratings and head-to-head records that some results touch, changed in memory and saved together."""

    def __init__(self, game: str, results: Sequence[Result]) -> None:
        self.game = game
        players = {seat.player_id for result in results for seat in result}
        self.ratings = {rating.player_id: rating for rating in Rating.objects.filter(game=game, player__in=players)}
        self.records = {
            (record.player_id, record.version, record.opponent_id, record.opponent_version): record
            for record in HeadToHead.objects.filter(self._pairs(results, players), game=game)
        }
        self.changed: set[tuple[int, str, int, str]] = set()

    @staticmethod
    def _pairs(results: Sequence[Result], players: set[int]) -> Q:
        """A filter for the records of the pairs that met, or for all of their players' if there are too many."""
        opponents: dict[int, set[int]] = {player_id: set() for player_id in players}
        if len(players) > _MOST_PLAYERS_PAIRED or not players:
            return Q(player__in=players)
        for result in results:
            for own, other in permutations(result, 2):
                opponents[own.player_id].add(other.player_id)
        return Q(*(Q(player=own, opponent__in=others) for own, others in opponents.items()), _connector=Q.OR)

    def rating(self, player_id: int) -> Rating:
        if player_id not in self.ratings:
            self.ratings[player_id] = Rating(game=self.game, player_id=player_id)
        return self.ratings[player_id]

    def tally(self, result: Result, times: int) -> None:
        for own in result:
            others = [other for other in result if other is not own]
            self.rating(own.player_id).tally(pair_score(own.rank, min(other.rank for other in others)), times)
            for other in others:
                record, score = self._record(own, other), pair_score(own.rank, other.rank)
                record.tally(score, times)
                if len(result) == 2:
                    record.two_seat_matches += times
                    record.two_seat_points += times * score

    def _record(self, own: SeatResult, other: SeatResult) -> HeadToHead:
        key = own.player_id, own.version, other.player_id, other.version
        if key not in self.records:
            names = ("player_id", "version", "opponent_id", "opponent_version")
            self.records[key] = HeadToHead(game=self.game, **dict(zip(names, key, strict=True)))
        self.changed.add(key)
        return self.records[key]

    def save(self) -> None:
        _save(Rating, ["rating"], list(self.ratings.values()))
        changed = [self.records[key] for key in self.records if key in self.changed]
        _save(HeadToHead, ["two_seat_matches", "two_seat_points"], changed)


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
