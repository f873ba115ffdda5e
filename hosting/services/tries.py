"""Trying code from the editor against a house bot, without making it a version."""

from django.db import transaction

from cardhall.bots import house_bots
from cardhall.rules import get_game
from cardhall.sandbox import Upload
from common import rates, uptime
from common.errors import Invalid
from games.models import Match
from games.services import capacity
from games.services.opening import Plan, open_matches
from hosting import limits
from players import selectors as players
from players.models import Player
from players.services import house

from . import versions


def start(owner: Player, bot: Player, upload: Upload, game: str, opponent: str) -> Match:
    """A private match, of one round where the game has rounds."""
    versions.check_may_upload(bot)
    rules = get_game(game)
    if opponent not in house_bots(rules.slug):
        raise Invalid({"opponent": f"{opponent} doesn't play {rules.title}."})
    options = rules.check_setup(rules.min_seats, rules.rated_options)
    if "target_score" in options:
        options["target_score"] = 1
    house.add_if_missing(opponent)
    lineup = [bot, *[players.get(opponent)] * (rules.min_seats - 1)]
    rates.spend(limits.TRIES, owner.pk)
    now = uptime.in_request()
    with transaction.atomic():
        drafts = [versions.add_draft(bot, upload), *[None] * (rules.min_seats - 1)]
        capacity.check_open_matches(owner)
        plan = Plan(rules, lineup, options, None, house_delay=0, creator=owner, private=True, versions=drafts)
        return open_matches([plan], now)[0]
