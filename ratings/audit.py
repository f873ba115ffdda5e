"""Checks that ratings agree with the matches. It is safe to run on a live server."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, permutations

from django.db.models import Exists, OuterRef

from cardhall.rules import GAMES
from cardhall.stats.elo import elo_changes, pair_score
from common.snapshots import snapshot
from games.models import Match, Seat

from .models import HeadToHead, Ladder, LedgerRow, Rating


def problems() -> Iterator[str]:
    """A sentence for each thing that is wrong."""
    for game in sorted({*GAMES, *Ladder.objects.values_list("game", flat=True)}):
        with snapshot():
            found = [*_ledger_adds_up(game), *_ledger_has_every_match(game)]
        yield from found


def _ledger_adds_up(game: str) -> Iterator[str]:
    ratings: dict[int, Rating] = defaultdict(Rating)
    meetings: Counter[tuple[int, str, int, str, float]] = Counter()
    two_seat: Counter[tuple[int, str, int, str, str]] = Counter()
    ledger = LedgerRow.objects.filter(game=game).order_by("id").iterator()
    for match_id, group in groupby(ledger, key=lambda row: row.match_id):
        rows = list(group)
        if len(rows) < 2:
            yield f"The ledger has a lone row for match {match_id}."
            continue
        changes = elo_changes([row.before for row in rows], [row.rank for row in rows], [row.k for row in rows])
        for row, change in zip(rows, changes, strict=True):
            rating = ratings[row.player_id]
            if (row.before, row.number) != (rating.rating, rating.matches + 1):
                yield f"The ledger row of {row} does not follow on from that player's last."
            if not math.isclose(row.after, row.before + change, abs_tol=1e-9):
                yield f"The ledger row of {row} is not what the Elo formula gives."
            rating.rating = row.after
            rating.tally(pair_score(row.rank, min(other.rank for other in rows if other is not row)), 1)
        for own, other in permutations(rows, 2):
            pair, score = (own.player_id, own.version, other.player_id, other.version), pair_score(own.rank, other.rank)
            meetings[*pair, score] += 1
            if len(rows) == 2:
                two_seat.update({(*pair, "matches"): 1, (*pair, "halves"): round(2 * score)})
    for stored in Rating.objects.filter(game=game):
        summed = ratings.pop(stored.player_id, Rating())
        if any(getattr(stored, name) != getattr(summed, name) for name in ("rating", "wins", "draws", "losses")):
            yield f"The rating of {stored} is not where its ledger ends."
    yield from (f"Player {player_id} is in the {game} ledger but has no rating." for player_id in ratings)
    for record in HeadToHead.objects.filter(game=game).iterator():
        pair = record.player_id, record.version, record.opponent_id, record.opponent_version
        meetings.subtract({(*pair, 1): record.wins, (*pair, 0.5): record.draws, (*pair, 0): record.losses})
        halves = round(2 * record.two_seat_points)
        two_seat.subtract({(*pair, "matches"): record.two_seat_matches, (*pair, "halves"): halves})
    if any(meetings.values()) or any(two_seat.values()):
        yield f"The head-to-head records of {game} differ from its ledger."


def _ledger_has_every_match(game: str) -> Iterator[str]:
    """Matches that have ended but are still to be counted may be either way."""
    seats = Seat.objects.filter(match__game=game, match__rated=True, match__status=Match.Status.FINISHED)
    same = {"match": OuterRef("match"), "player": OuterRef("player"), "rank": OuterRef("rank")}
    missing = seats.filter(~Exists(LedgerRow.objects.filter(**same)), match__counted=True)
    for match_id in missing.values_list("match", flat=True).distinct():
        yield f"Match {match_id} is rated and finished, but the ledger does not hold its result."
    extra = LedgerRow.objects.filter(~Exists(seats.filter(**same)), game=game, match__counted=True)
    for match_id in extra.values_list("match", flat=True).distinct():
        yield f"The ledger holds a result that match {match_id} does not have."
