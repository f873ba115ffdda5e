"""Chooses the ladder's next matches: the matchmaker's advice, within the quotas and the bots' room. It only reads."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Avg, Count, Q, Sum
from django.utils import timezone

from common import limits
from players.models import Player
from ratings import matchmaker, selectors
from ratings.all_play_all import BASE_STRENGTH
from ratings.matchmaker import Contender
from ratings.models import QUOTA_PERIOD, Ladder, LadderMatch

_MOST_AT_ONCE = 50
_RANDOM = random.SystemRandom()
# What a match is taken to cost, in CPU seconds, until one has been measured.
_QUICK_HOUSE_SECONDS, _SLOW_HOUSE_SECONDS, _BOT_SECONDS = 0.03, 3.0, 0.3


class GameField:
    """One game's entrants as the matchmaker sees them, and what they have been dealt in the last day."""

    def __init__(self, game: str, entrants: Sequence[Player], unplaced: Sequence[Player]) -> None:
        self.game, self.slow = game, selectors.slow_house_bots(game)
        self.field = {player.pk: player for player in selectors.field_of(game, entrants)}
        self.matches_by_owner: Counter[int | None] = Counter()
        self.seconds_by_owner: defaultdict[int | None, float] = defaultdict(float)
        today = LadderMatch.objects.filter(game=game, created_at__gt=timezone.now() - QUOTA_PERIOD)
        for owner, matches, seconds in today.values_list("player__owner").annotate(Count("pk"), Sum("seconds")):
            self.matches_by_owner[owner], self.seconds_by_owner[owner] = matches, seconds
        self.wanting = [player for player in unplaced if self._within_quota(player)]
        self.contenders: dict[int, Contender] = {}
        self.batches: dict[int, int] = {}
        self.met: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.unfitted: Counter[int] = Counter()
        if self.wanting:
            self._read_strengths(entrants)
            self._read_meetings()

    def _read_strengths(self, entrants: Sequence[Player]) -> None:
        rows = selectors.present_strengths(self.game, [player.pk for player in entrants])
        counted = LadderMatch.objects.filter(game=self.game, revision__isnull=False)
        costs = dict(counted.values_list("player").annotate(Avg("seconds")))
        for player in entrants:
            if player.is_house and player.name not in self.slow:
                seconds = _QUICK_HOUSE_SECONDS
            else:
                seconds = costs.get(player.pk, _SLOW_HOUSE_SECONDS if player.is_house else _BOT_SECONDS)
            row = rows.get(player.pk)
            self.contenders[player.pk] = Contender(row.value if row else BASE_STRENGTH, seconds)
            self.batches[player.pk] = row.matches_wanted if row else matchmaker.HOUSE_MATCHES

    def _read_meetings(self) -> None:
        records = selectors.two_seat_records(self.game, self.wanting, self.field.values())
        for player, opponent, matches in records.values_list("player", "opponent", "two_seat_matches"):
            self.met[player][opponent] = matches
        fitted = Ladder.objects.filter(game=self.game).values("fitted_revision")
        unfitted = LadderMatch.objects.filter(Q(revision=None) | Q(revision__gt=fitted), game=self.game)
        for player, opponent, revision in unfitted.values_list("player", "opponent", "revision"):
            self._tally(player, opponent, in_records=revision is not None)

    def _tally(self, player: int, opponent: int, in_records: bool = False) -> None:
        for one, other in ((player, opponent), (opponent, player)):
            self.unfitted[one] += other in self.field
            self.met[one][other] += not in_records

    def _within_quota(self, player: Player) -> bool:
        return not limits.reached(self.matches_by_owner[player.owner_id], limits.LADDER_MATCHES_PER_DAY)

    def pair(self, player: Player, room: dict[int, int]) -> LadderMatch | None:
        """The player's next match, unsaved, or None if it must wait. It takes a place from each bot's `room`."""
        waits_for_fit = self.unfitted[player.pk] >= self.batches[player.pk]
        if waits_for_fit or room.get(player.pk, 1) <= 0 or not self._within_quota(player):
            return None
        candidates = {
            pk: self.contenders[pk]
            for pk, other in self.field.items()
            if other != player and (other.is_house or other.owner_id != player.owner_id)
        }
        contender, busy = self.contenders[player.pk], {pk for pk in candidates if room.get(pk, 1) <= 0}
        if player.is_house:  # or the house would use up a bot's batch, and it would never meet the other bots
            busy |= {each.pk for each in self.wanting if each.is_bot and self.batches[each.pk]}
        opponent = matchmaker.choose_opponent(contender, candidates, self.met[player.pk], busy, _RANDOM)
        if opponent is None:
            return None
        seconds = max(contender.seconds, candidates[opponent].seconds)
        self.matches_by_owner[player.owner_id] += 1
        self.seconds_by_owner[player.owner_id] += seconds
        self._tally(player.pk, opponent)
        for pk in room.keys() & {player.pk, opponent}:
            room[pk] -= 1
        return LadderMatch(game=self.game, player=player, opponent=self.field[opponent], seconds=seconds)


def choose_pairs(ladders: Sequence[GameField], room: dict[int, int], seconds: float) -> list[LadderMatch]:
    """Each match goes to the owner who has had the least CPU time today, on the busiest ladder that it is new to."""
    ladders = sorted(ladders, key=lambda ladder: -sum(player.is_bot for player in ladder.field.values()))
    waiting = [(ladder, player) for ladder in ladders for player in ladder.wanting]
    # A match of a house bot that searches would hold up the rest for seconds.
    if any(player.hosted or (player.is_bot and room[player.pk] > 0) for _, player in waiting):
        waiting = [(ladder, player) for ladder, player in waiting if player.name not in ladder.slow]
    owners = {ladder: {player.owner_id for player in ladder.wanting if player.is_bot} for ladder in ladders}

    def spent(owner: int | None) -> float:
        return sum(ladder.seconds_by_owner[owner] for ladder in ladders)

    def priority(each: tuple[GameField, Player]) -> tuple[bool, float, int, int]:
        ladder, player = each
        # Every bot's interval depends on the house bots' matches, so those go with the first owner in their game.
        turn = spent(player.owner_id) if player.is_bot else min(map(spent, owners[ladder]), default=math.inf)
        return player.name in ladder.slow, turn, ladders.index(ladder), ladder.unfitted[player.pk]

    pairs: list[LadderMatch] = []
    while waiting and seconds > 0 and len(pairs) < _MOST_AT_ONCE:
        ladder, player = first = min(waiting, key=priority)
        if pair := ladder.pair(player, room):
            pairs.append(pair)
            seconds -= pair.seconds
        else:
            waiting.remove(first)
    return pairs
