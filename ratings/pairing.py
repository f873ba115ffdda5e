"""Chooses the ladder's next matches: the matchmaker's advice, within the quotas and the bots' room. It only reads."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Count, Q, Sum
from django.utils import timezone

from cardhall.stats import Estimate
from common import limits
from players.models import Player
from ratings import matchmaker, scale, selectors
from ratings.matchmaker import Contender
from ratings.models import Ladder, LadderMatch, Strength
from ratings.models.ladder_play import QUOTA_PERIOD

_MOST_AT_ONCE = 50
_RANDOM = random.SystemRandom()
# What a match is taken to cost, in CPU seconds, until one has been measured.
_QUICK_HOUSE_SECONDS, _SLOW_HOUSE_SECONDS, _BOT_SECONDS = 0.03, 3.0, 0.3


@dataclass(frozen=True, slots=True)
class Pair:
    game: str
    player: Player
    opponent: Player
    seconds: float


class GameField:
    """One game's entrants as the matchmaker sees them, and what they have been dealt in the last day."""

    def __init__(self, game: str, entrants: Sequence[Player], unplaced: Sequence[Player]) -> None:
        self.game, self.entrants = game, {player.pk: player for player in entrants}
        self.matches_by_owner: Counter[int | None] = Counter()
        self.matches_between: Counter[frozenset[int | None]] = Counter()
        self.seconds_by_owner: defaultdict[int | None, float] = defaultdict(float)
        today = LadderMatch.objects.filter(game=game, created_at__gt=timezone.now() - QUOTA_PERIOD)
        totals = today.values_list("player__owner", "opponent__owner").annotate(Count("pk"), Sum("seconds"))
        for owner, other_owner, matches, seconds in totals:
            self._tally(owner, other_owner, matches, seconds)
        self.wanting = [player for player in unplaced if self._within_quota(player)]
        self.contenders = self._contenders() if self.wanting else {}
        fitted = Ladder.objects.filter(game=game).values("fitted_revision")
        unfitted = LadderMatch.objects.filter(Q(revision=None) | Q(revision__gt=fitted), game=game)
        self.unfitted = Counter(pk for pair in unfitted.values_list("player", "opponent") for pk in pair)

    def _contenders(self) -> dict[int, Contender]:
        strengths = Strength.objects.filter(game=self.game, player__in=self.entrants).order_by("-matches")
        by_version = {(row.player_id, row.version): row for row in strengths}
        # A new version is first tried near the best known of its forerunners.
        guesses = {row.player_id: row.value for row in reversed(by_version.values())}
        costs = selectors.match_seconds(self.game)
        anchors, slow = scale.anchors(self.game), selectors.slow_house_bots(self.game)
        contenders = {}
        for pk, player in self.entrants.items():
            contender = Contender.unknown(guesses.get(pk, scale.BASE_STRENGTH))
            if row := by_version.get((pk, player.version)):
                contender = Contender(row.estimate, row.matches, row.information)
            elif player.name in anchors:
                contender = Contender(Estimate(*[anchors[player.name]] * 3))
            if player.is_house and player.name not in slow:
                seconds = _QUICK_HOUSE_SECONDS
            else:
                seconds = costs.get(pk, _SLOW_HOUSE_SECONDS if player.is_house else _BOT_SECONDS)
            contenders[pk] = replace(contender, slow=player.name in slow, seconds=seconds)
        return contenders

    def _tally(self, owner: int | None, other_owner: int | None, matches: int, seconds: float) -> None:
        self.matches_by_owner[owner] += matches
        self.matches_between[frozenset((owner, other_owner))] += matches
        self.seconds_by_owner[owner] += seconds

    def _within_quota(self, player: Player) -> bool:
        return not limits.reached(self.matches_by_owner[player.owner_id], limits.LADDER_MATCHES_PER_DAY)

    def _may_meet(self, player: Player, other: Player) -> bool:
        if player.is_house or other.is_house:
            return player != other
        met = self.matches_between[frozenset((player.owner_id, other.owner_id))]
        return player.owner_id != other.owner_id and not limits.reached(met, limits.RATED_MATCHES_PER_DAY)

    def pair(self, player: Player, room: dict[int, int]) -> Pair | None:
        """The player's next match, or None if it must wait. It takes a place from each bot's `room`."""
        contender = self.contenders[player.pk]
        waits_for_fit = self.unfitted[player.pk] >= matchmaker.batch_size(contender)
        if waits_for_fit or room.get(player.pk, 1) <= 0 or not self._within_quota(player):
            return None
        candidates = {
            pk: self.contenders[pk]
            for pk, other in self.entrants.items()
            if room.get(pk, 1) > 0 and self._may_meet(player, other)
        }
        if not candidates:
            return None
        opponent = self.entrants[matchmaker.choose_opponent(contender, candidates, _RANDOM)]
        seconds = max(contender.seconds, candidates[opponent.pk].seconds)
        self._tally(player.owner_id, opponent.owner_id, 1, seconds)
        for pk in (player.pk, opponent.pk):
            self.unfitted[pk] += 1
            if pk in room:
                room[pk] -= 1
        return Pair(self.game, player, opponent, seconds)


def choose_pairs(ladders: Sequence[GameField], room: dict[int, int], seconds: float) -> list[Pair]:
    """Each match goes to the owner who has had the least CPU time today, for its least played version."""
    waiting = [(ladder, player) for ladder in ladders for player in ladder.wanting]
    # The house bots wait while anyone else can be placed.
    waiting = [each for each in waiting if each[1].is_bot and room[each[1].pk] > 0] or waiting

    def priority(each: tuple[GameField, Player]) -> tuple[float, bool, int]:
        ladder, player = each
        contender = ladder.contenders[player.pk]
        spent = sum(other.seconds_by_owner[player.owner_id] for other in ladders)
        return spent, contender.slow, contender.matches + ladder.unfitted[player.pk]

    pairs: list[Pair] = []
    while waiting and seconds > 0 and len(pairs) < _MOST_AT_ONCE:
        ladder, player = first = min(waiting, key=priority)
        if pair := ladder.pair(player, room):
            pairs.append(pair)
            seconds -= pair.seconds
        else:
            waiting.remove(first)
    return pairs
