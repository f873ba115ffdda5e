"""What `turn` holds, shown beside the editor with a real example for each game."""

from functools import cache
from pprint import pformat

from cardhall.bots import house_bots
from cardhall.bots.match import BotMatch
from cardhall.rules import GAMES

_SHOWN = ("legal", "view", "events", "seat", "number", "due")
_SEED = bytes(32)


@cache
def example(slug: str) -> dict[str, str]:
    """An early turn that has a choice in it, as Python would print it."""
    game, bot = GAMES[slug], next(iter(house_bots(slug).values()))
    match = BotMatch(game, game.min_seats, _SEED, game.rated_options)
    while (seat := match.next_to_ask()) is not None:
        turn = match.turn(seat)
        if turn.number > 0 and len(turn.legal) > 2:
            break
        if action := bot.choose(turn):
            match.move(seat, action)
    return {name: pformat(getattr(turn, name), width=40, compact=True, sort_dicts=False) for name in _SHOWN}
