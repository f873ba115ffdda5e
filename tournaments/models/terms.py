from typing import Any

from django.conf import settings
from django.db import models

from cardhall.rules import GAMES, Game, get_game
from cardhall.stats.sprt import Sprt
from common import limits
from common.fields import JSONText
from games.models import Clock
from players.models import Player
from tournaments import formats


class Terms(models.Model):
    """What is played, how, and by whom: a tournament's terms, or those that a schedule gives each of its runs."""

    class Format(models.TextChoices):
        ROUND_ROBIN = "round_robin"
        SWISS = "swiss"
        KNOCKOUT = "knockout"
        DUEL = "duel"
        GAUNTLET = "gauntlet"

    CODE_KEPT_DAYS = 180

    game = models.CharField(max_length=32)
    format = models.CharField(max_length=16, choices=Format)
    table_size = models.PositiveSmallIntegerField(default=2)
    matches_per_pairing = models.PositiveIntegerField()
    margin = models.FloatField(
        null=True, blank=True, help_text="If set, the matches are chosen at the start to give it."
    )
    rounds = models.PositiveSmallIntegerField(null=True, blank=True)
    sprt = JSONText(null=True, blank=True)
    opponents = JSONText(default=list, blank=True, help_text="Of a gauntlet, by name.")
    fuel = models.BigIntegerField(null=True, blank=True, help_text="For each turn of a hosted bot, if not the usual.")
    options = JSONText()
    move_seconds = models.FloatField()
    bank_seconds = models.FloatField()
    rated = models.BooleanField()
    unrated_reason = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    private = models.BooleanField(default=False)
    hosted_only = models.BooleanField(default=False)
    max_entrants = models.PositiveSmallIntegerField(null=True, blank=True)
    max_entries_per_owner = models.PositiveSmallIntegerField(null=True, blank=True)
    entry_code = models.CharField(max_length=limits.ENTRY_CODE_LENGTH, blank=True)
    organisers = models.ManyToManyField(Player, related_name="+", blank=True, help_text="Besides its creator.")

    class Meta:
        abstract = True

    @property
    def game_installed(self) -> bool:
        return self.game in GAMES

    @property
    def unplayable_reason(self) -> str:
        """Why this server can't play it for now. Empty if it can."""
        if not self.game_installed:
            return f"Its game, {self.game}, is no longer installed on this server."
        if self.hosted_only and not settings.HOSTING:
            return "It is for hosted bots, and this server has stopped hosting bots."
        return ""

    @property
    def game_title(self) -> str:
        return self.rules.title if self.game_installed else self.game

    @property
    def rules(self) -> type[Game]:
        return get_game(self.game)

    @property
    def clock(self) -> Clock:
        return Clock(self.move_seconds, self.bank_seconds)

    @property
    def is_gauntlet(self) -> bool:
        return self.format == self.Format.GAUNTLET

    @property
    def fewest_entrants(self) -> int:
        return 1 if self.is_gauntlet else 2

    def setup_for(self, entrants: int) -> formats.Format:
        sprt = Sprt(**self.sprt or {})
        return formats.FORMATS[self.format](
            entrants, self.table_size, self.matches_per_pairing, self.rounds, sprt, len(self.opponents)
        )

    def unusual_options(self) -> dict[str, Any]:
        """The options that differ from those of a rated match."""
        if not self.game_installed:
            return dict(self.options)
        standard = self.rules.check_setup(self.rules.min_seats, self.rules.rated_options)
        return {name: value for name, value in self.options.items() if value != standard.get(name)}

    def terms(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in Terms._meta.fields}

    def set_terms(self, other: "Terms") -> None:
        for name, value in other.terms().items():
            setattr(self, name, value)
