"""The Elo ledger, and the ratings and head-to-head records that follow from it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby, permutations
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import Min, Q

from cardhall.rules import get_game
from cardhall.stats import elo_changes, pair_score, pair_weight
from common import sql
from games.models import Match, Seat
from ratings.models import HeadToHead, Ladder, LedgerRow, Rating

from . import locks, strengths

M = TypeVar("M", Rating, HeadToHead)
_ROW = ("game", "match_id", "player_id", "version", "number", "rank", "before", "after", "k", "at")
_RESULTS = ["wins", "draws", "losses"]
_ROWS, _RATINGS, _RECORDS = sql.Rows(LedgerRow), sql.Rows(Rating), sql.Rows(HeadToHead)
_A_CHUNK = 200


class Place(NamedTuple):
    """How one player did in one match."""

    match_id: str
    at: datetime
    player_id: int
    version: str
    rank: int


Result = list[Place]


def apply_results(ladder: Ladder, ended: Sequence[Match]) -> None:
    """Enter the rated matches that have finished, and take out those that were voided. The ladder must be locked."""
    entered = LedgerRow.objects.filter(match__in=[match.pk for match in ended])
    first_rows = dict(entered.values_list("match").annotate(Min("id")))
    voided = {match.pk for match in ended if not match.result} & set(first_rows)
    new = [match.pk for match in ended if match.result and match.pk not in first_rows]
    if not (voided or new):
        return
    again = _unwind(ladder.game, min(first_rows[match_id] for match_id in voided)) if voided else []
    _enter(ladder.game, [result for result in again if result[0].match_id not in voided] + _results(new))
    ladder.revision += 1
    ladder.save()


def rebuild(game: str) -> int:
    """Work a ladder out again from its matches, in the order that they were entered. Gives how many there are."""
    game = get_game(game).slug
    with transaction.atomic():
        ladder = locks.ladder(game)
        order = dict(LedgerRow.objects.filter(game=game).values_list("match").annotate(Min("id")))
        finished = Match.objects.filter(game=game, rated=True, status=Match.Status.FINISHED).order_by("ended_at", "id")
        match_ids = sorted(finished.values_list("id", flat=True), key=lambda id: (id not in order, order.get(id, 0)))
        for model in (LedgerRow, Rating, HeadToHead):
            model.objects.filter(game=game).delete()
        _enter(game, _results(match_ids))
        ladder.revision += 1
        ladder.save()
    strengths.fit_ladder(game)
    return len(match_ids)


def _results(match_ids: Sequence[str]) -> list[Result]:
    """In the order given, less any that has just been voided."""
    results: dict[str, Result] = {}
    for start in range(0, len(match_ids), _A_CHUNK):
        seats = Seat.objects.filter(match__in=match_ids[start : start + _A_CHUNK], rank__isnull=False)
        places = seats.order_by("match", "number").values_list("match", "match__ended_at", "player", "version", "rank")
        results |= {result[0].match_id: result for result in _by_match(places)}
    return [results[match_id] for match_id in match_ids if match_id in results]


def _by_match(rows: Iterable[Sequence[object]]) -> Iterator[Result]:
    return (list(places) for _, places in groupby(map(Place._make, rows), key=lambda place: place.match_id))


def _enter(game: str, results: Sequence[Result]) -> None:
    book, rows = _Book(game, results), []
    for result in results:
        ratings = [book.rating(place.player_id) for place in result]
        before, ks = [rating.rating for rating in ratings], [rating.k for rating in ratings]
        changes = elo_changes(before, [place.rank for place in result], ks)
        book.tally(result, 1)
        for place, rating, old, change, k in zip(result, ratings, before, changes, ks, strict=True):
            rating.rating = old + change
            match_id, at, player_id, version, rank = place
            rows.append((game, match_id, player_id, version, rating.matches, rank, old, rating.rating, k, at))
    _ROWS.insert(_ROW, rows)
    book.save()


def _unwind(game: str, first_row: int) -> list[Result]:
    """Take the ledger back to just before a row. Gives the results that were taken out, oldest first."""
    tail = LedgerRow.objects.filter(game=game, id__gte=first_row)
    results = list(_by_match(tail.order_by("id").values_list("match", "at", "player", "version", "rank")))
    book = _Book(game, results)
    for result in results:
        book.tally(result, -1)
    for player_id, before in tail.order_by("-id").values_list("player", "before"):
        book.rating(player_id).rating = before
    tail.delete()
    book.save()
    return results


class _Book:
    """The ratings and head-to-head records that some results touch, changed in memory and saved together."""

    def __init__(self, game: str, results: Sequence[Result]) -> None:
        self.game = game
        players = {place.player_id for result in results for place in result}
        self.ratings = {rating.player_id: rating for rating in Rating.objects.filter(game=game, player__in=players)}
        self.records = {
            (record.player_id, record.version, record.opponent_id, record.opponent_version): record
            for record in HeadToHead.objects.filter(self._pairs(results, players), game=game)
        }
        self.changed: set[tuple[int, str, int, str]] = set()

    @staticmethod
    def _pairs(results: Sequence[Result], players: set[int]) -> Q:
        """Just the pairs that met, unless they are too many to list."""
        opponents: dict[int, set[int]] = {player_id: set() for player_id in players}
        if len(players) > _A_CHUNK or not players:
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
                record.evidence = max(0, record.evidence + times * score * pair_weight(len(result)))

    def _record(self, own: Place, other: Place) -> HeadToHead:
        key = own.player_id, own.version, other.player_id, other.version
        if key not in self.records:
            names = ("player_id", "version", "opponent_id", "opponent_version")
            self.records[key] = HeadToHead(game=self.game, **dict(zip(names, key, strict=True)))
        self.changed.add(key)
        return self.records[key]

    def save(self) -> None:
        _save(_RATINGS, "rating", list(self.ratings.values()))
        _save(_RECORDS, "evidence", [self.records[key] for key in self.records if key in self.changed])


def _save(table: sql.Rows[M], figure: str, rows: list[M]) -> None:
    table.update([*_RESULTS, figure], [row for row in rows if row.pk and row.matches])
    if emptied := [row.pk for row in rows if not row.matches]:
        table.model.objects.filter(pk__in=emptied).delete()
    table.model.objects.bulk_create([row for row in rows if row.pk is None], batch_size=1000)
