"""The rules of an UNO match as text. The cards, their points and the house rules are those of that match."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from ..options import Options
from .cards import UNTIL_COLOR, Face, Side

_EFFECTS: Final = {
    "skip": "{next} misses a turn",
    "skip-everyone": "you go again",
    "reverse": "play changes direction",
    "flip": "every card turns over to its other side",
    "grab-two": "you take two towers",
    "wild-grab": "you take one tower",
}

TURNS: Final = """\
On your turn, play a card that has the colour in force, or the number or symbol of the top card: `play red-5`. A wild \
goes on anything, and names the colour: `play {wild} blue`. Or you may `draw`. After that you can only play the card \
that you drew, if it fits, or `pass`. An empty draw pile is made again from the discards. If there are none, a `draw` \
ends the round, and the hand that is worth least scores as if it had gone out."""

DEAL: Final = """\
Each round, everyone is dealt {hand_size} cards, and one card is turned up. Play starts after the dealer and goes up \
the seat numbers. If the first card is a Skip or a draw card, it hits the first player. If it is a Reverse, the dealer \
starts. If it is a wild, the first player names the colour (`color blue`) and then plays."""

CHALLENGES: Final = """\
A wild draw card is a bluff if its player holds a card of the colour that was in force. Bluffing is allowed. The next \
player may `accept` the penalty and miss a turn, or `challenge` and see the hand. If it was a bluff, the bluffer draws \
the penalty, and the challenger takes a turn. If not, the challenger draws the penalty and two more cards, and misses \
the turn. The card and its colour stand either way. A player's last card can't be challenged."""

CALLS: Final = """\
Call UNO with the play that leaves you one card: `play red-5 uno`. If you don't, anyone can `catch` you until the next \
move is made, and you draw two cards. A late `uno` saves you if it comes first. Neither action uses up a turn."""

_STACKING: Final = """\
Stacking. A draw card that has a fixed penalty adds it to the cards owed. The next player may `accept`, which draws \
all that is owed and misses the turn, or pass it on by playing {}. Only a wild draw that starts a stack can be \
challenged. A player's last card can't be answered."""

_HOUSE_RULES: Final = {
    ("stacking", "same"): _STACKING.format("the same kind of card, in any colour"),
    ("stacking", "higher"): _STACKING.format("any such card that fits and whose penalty is at least the top card's"),
    ("draw_until_playable", True): "Draw until playable. A `draw` goes on taking cards until one of them fits.",
    ("force_play", True): "Forced play. You can't `draw` or `pass` while you can play. You need not add to a stack.",
    ("jump_in", True): (
        "Jump-in. If you hold exactly the top card, and it is not a wild, you may play it out of turn, until the next "
        "player draws or plays. You can't while a colour is being named or a penalty answered. Play goes on from you."
    ),
    ("seven_zero", True): (
        "Seven-zero. A 7 names another seat by its number, `play red-7 1`, and you swap hands with it. A 0 passes "
        "every hand on in the direction of play. Neither takes a call of UNO, and as a last card neither moves a hand."
    ),
}


def count_cards(count: int) -> str:
    return f"{count} card{'s' * (count != 1)}"


def penalty(face: Face) -> str:
    return "until the named colour comes" if face.penalty == UNTIL_COLOR else count_cards(face.penalty)


def effect(face: Face, next_player: str) -> str:
    """What a card does, besides setting the colour."""
    if face.penalty:
        return f"{next_player} draws {penalty(face)} and misses a turn"
    return _EFFECTS.get(face.kind, "").format(next=next_player)


def deck(side: Side, sides: int) -> str:
    """The cards of one side: how many there are of each kind, what it does and what it scores."""
    counts = Counter(face.kind for face in side.faces)
    numbers = sorted(kind for kind in counts if kind.isdigit())
    lines = [
        f"The {f'{side.name} side' if sides > 1 else 'deck'} has {len(side.faces)} cards, in {', '.join(side.colors)}:",
        f"- {sum(map(counts.__getitem__, numbers))} numbers, from {numbers[0]} to 9. Each is worth its number.",
    ]
    for kind, face in {face.kind: face for face in side.by_name.values() if not face.is_number}.items():
        does = effect(face, "the next player") or "it only names the colour"
        lines.append(f"- {counts[kind]} like `{face.name}`, worth {face.points} points: {does}.")
    return "\n".join(lines)


def scoring(options: Options) -> str:
    target = options["target_score"]
    return (
        "Whoever plays their last card wins the round. That card still takes effect, and then they score the worth of "
        "every card in the other hands. "
        + ("The match is one round." if target == 1 else f"The first to {target} points wins the match.")
    )


def house_rules(options: Options) -> Iterator[str]:
    """Those that are on."""
    return (f"House rule: {text}" for (name, value), text in _HOUSE_RULES.items() if options.get(name) == value)
