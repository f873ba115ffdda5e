"""Most tables keep the names that release 1.0.0 gave them, when these models were in `tournaments`."""

from datetime import timedelta

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from cardhall.stats.intervals import Estimate
from games.models import Match
from players.models import Player

FIRST_RATING = 1500.0
# Chosen with benchmarks/ratings.py.
PROVISIONAL_MATCHES, PROVISIONAL_K, SETTLED_K = 30, 64, 8
QUOTA_PERIOD = timedelta(days=1)
STALE = Q(revision__gt=F("fitted_revision"))


class Fitted(models.Model):
    """Results whose Bradley–Terry strengths are fitted by a worker, a little after they change."""

    revision = models.PositiveIntegerField(default=0, help_text="Goes up whenever the results change.")
    fitted_revision = models.PositiveIntegerField(default=0)
    fit_after = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Ladder(Fitted):
    """One game's ratings. Whoever writes them holds this row's lock, so results enter the ledger in one order."""

    game = models.CharField(primary_key=True, max_length=32)
    league_founded = models.BooleanField(
        default=False, help_text="Its house league has been created once, so is not created again."
    )

    class Meta:
        db_table = "tournaments_ladder"

    def __str__(self) -> str:
        return self.game

    @classmethod
    def lock(cls, game: str) -> "Ladder":
        """Until the transaction ends."""
        return cls.objects.select_for_update(no_key=True).get_or_create(game=game)[0]


class Results(models.Model):
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    def tally(self, score: float, times: int) -> None:
        self.wins += times * (score == 1)
        self.draws += times * (score == 0.5)
        self.losses += times * (score == 0)


class Rating(Results):
    """A player's Elo rating at the end of the ledger. A win is first place alone, and a draw is a share of it."""

    game = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.PROTECT, related_name="ratings", db_index=False)
    rating = models.FloatField(default=FIRST_RATING)

    class Meta:
        db_table = "tournaments_rating"
        constraints = [models.UniqueConstraint(fields=["player", "game"], name="one_rating_a_game")]
        indexes = [models.Index(fields=["game", "-rating", "id"], name="rating_ladder")]

    def __str__(self) -> str:
        return f"{self.player} at {self.game}"

    @property
    def provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES

    @property
    def k(self) -> int:
        return PROVISIONAL_K if self.provisional else SETTLED_K


class LedgerRow(models.Model):
    """What one match did to one rating. Within a game, ids give the order of entry."""

    game = models.CharField(max_length=32)
    match = models.ForeignKey(Match, models.PROTECT, related_name="ledger", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="ledger", db_index=False)
    version = models.CharField(max_length=40, blank=True)
    number = models.PositiveIntegerField(help_text="Which of the player's rated matches of this game it was, from 1.")
    rank = models.PositiveSmallIntegerField()
    before = models.FloatField()
    after = models.FloatField()
    k = models.PositiveSmallIntegerField()
    at = models.DateTimeField(help_text="When the match ended.")

    class Meta:
        db_table = "tournaments_ledgerrow"
        constraints = [
            models.UniqueConstraint(fields=["match", "player"], name="one_ledger_row_a_seat"),
            models.UniqueConstraint(fields=["player", "game", "number"], name="one_ledger_chain"),
        ]
        indexes = [
            models.Index(fields=["game", "id"], name="ledger_by_game"),
            models.Index(fields=["player", "id"], name="ledger_by_player"),
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.match_id}"


class HeadToHead(Results):
    """One version of a player against one version of another, in rated matches. Each has a mirror row."""

    game = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    version = models.CharField(max_length=40, blank=True)
    opponent = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    opponent_version = models.CharField(max_length=40, blank=True)
    two_seat_matches = models.PositiveIntegerField(default=0, help_text="Strength comes from these alone.")
    two_seat_points = models.FloatField(default=0, help_text="The player's, with half a point for a draw.")

    class Meta:
        db_table = "tournaments_headtohead"
        verbose_name, verbose_name_plural = "head-to-head record", "head-to-head records"
        constraints = [
            models.UniqueConstraint(
                fields=["player", "opponent", "game", "version", "opponent_version"], name="one_record_a_pair"
            )
        ]

    def __str__(self) -> str:
        return f"{self.player} against {self.opponent}"


class Strength(models.Model):
    """The strength of one version of a player, with its 95% interval. `ratings.all_play_all` says what it means."""

    game = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    version = models.CharField(max_length=40, blank=True)
    value = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    in_field = models.BooleanField(default=False, help_text="It is one of those that strengths are measured against.")
    matches = models.PositiveIntegerField(default=0, help_text="Its two-seat matches against the field.")
    matches_wanted = models.PositiveIntegerField(default=0, help_text="How many to deal it before the next fit.")
    placed = models.BooleanField(default=False, help_text="The ladder deals no more matches to measure it.")

    class Meta:
        db_table = "tournaments_strength"
        constraints = [models.UniqueConstraint(fields=["player", "game", "version"], name="one_strength_a_version")]

    def __str__(self) -> str:
        return f"{self.player} at {self.game}"

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)

    @property
    def margin(self) -> float:
        return self.high - self.value


class LadderMatch(models.Model):
    """A match that the ladder dealt. It is kept for a day, for the daily quotas and to predict what matches cost."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    game = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False, help_text="Being placed.")
    opponent = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    seconds = models.FloatField(help_text="The CPU time charged for it: an estimate, until it is counted.")
    revision = models.PositiveIntegerField(null=True, blank=True, help_text="The ladder's, once it is counted.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "ladder matches"
        indexes = [models.Index(fields=["game", "revision"], name="ladder_match_by_revision")]

    def __str__(self) -> str:
        return self.match_id


class LadderBudget(models.Model):
    """The CPU time that ladder matches may still take, for all games. There is one row; dealing holds its lock."""

    name = models.CharField(primary_key=True, max_length=16, default="all games")
    seconds = models.FloatField(default=0, help_text="It grows at the operator's share. Below 0, nothing is dealt.")
    topped_up_at = models.DateTimeField(default=timezone.now)
    quiet_until = models.DateTimeField(default=timezone.now, help_text="Set when there was no one to place.")

    def __str__(self) -> str:
        return "The ladder's CPU budget"
