"""Tables set by hand, for one rule at a time. Cards are written as text: "red-5 blue-skip"."""

from cardhall.rules import OPEN, new_game, tell
from cardhall.rules.flip.cards import CARDS


class Deck:
    """Hands out an UNO deck's cards by face. "light/dark" names both faces of one card."""

    def __init__(self, sides, side):
        self.sides, self.side, self.left = sides, side, list(side.deck)

    def take(self, faces):
        return bytearray(self._take(face) for face in faces.split())

    def _take(self, face):
        sides = self.sides if "/" in face else [self.side]
        card = next(card for card in self.left if "/".join(side.names[card] for side in sides) == face)
        self.left.remove(card)
        return card


def uno(slug, *hands, discard="red-7", draw="", color=None, dark=False, more=True, towers=None, options=None, **state):
    """Seat 0 is to play. `discard` is from the bottom up, and `draw` from the top down, over the rest if `more`."""
    game = new_game(slug, len(hands), seed=0, **(options or {}))
    game.side = game.sides[dark]
    deck = Deck(game.sides, game.side)
    game.discard = deck.take(discard)
    game.hands = [deck.take(hand) for hand in hands]
    game.draw_pile = (deck.take(draw) + bytearray(deck.left if more else []))[::-1]
    table = {"current": 0, "dealer": 0, "direction": 1, "phase": "play", "opening": False, "kind": game.top.kind}
    table["color"] = color or game.top.color
    return game.load(game.save() | table | state | {"towers": towers or {}})


def uno_flip(*hands, **table):
    return uno("uno-flip", *hands, **table)


def classic(*hands, **table):
    return uno("uno", *hands, **table)


def power_grab(*hands, **table):
    return uno("uno-power-grab", *hands, **table)


def flip(rows, piles, decks=("", ""), **options):
    """Decks are from the top down, and piles from the bottom up."""
    game = new_game("flip", seed=options.pop("seed", 0), **options)
    cards = [bytes(CARDS[name] for name in names.split()).hex() for names in (*decks, *rows, *piles)]
    return game.load(game.save() | {"cards": cards})


def play(game, *actions):
    """Make these moves, each by the first seat to act, and give all their events."""
    return [event for action in actions for event in tell(game.apply(game.to_act[0], action), OPEN)]


def hand(game, seat):
    return " ".join(game.view(seat)["hand"])


def table(game, *keys):
    """These fields of the spectator's view."""
    values = tuple(game.view(None)[key] for key in keys)
    return values if len(keys) > 1 else values[0]


def of_type(events, kind):
    return [{key: value for key, value in event.items() if key != "type"} for event in events if event["type"] == kind]
