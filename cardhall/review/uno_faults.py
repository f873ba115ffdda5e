"""Naming a mistake in the UNO games, by how the move that was played differs from the better one."""

from typing import Final

from cardhall.bots import Turn
from cardhall.bots.uno.tactician import Habits
from cardhall.rules.uno.actions import Play
from cardhall.rules.uno.rulebook import count_cards

from .judge import Fault

# Where the move that was played is no card, its first word is enough.
_BY_VERB: Final = {
    "challenge": Fault("made a bad challenge", "The wild draw was probably fair. A failed challenge costs two cards."),
    "accept": Fault("took a penalty that could be passed on", "A draw card would have sent it to the next player."),
    "draw": Fault("drew instead of playing", "There was a card to play, and nothing worth holding it back for."),
    "pass": Fault("kept a drawn card instead of playing it", "The card just drawn could have been played at once."),
    "keep": Fault("kept the wrong card", "The last card should be the one most likely to fit on the next turn."),
}


def explain(turn: Turn, played: str, best: str) -> Fault:
    seen = Habits.at(turn)
    own, better = seen.game.plays.get(played), seen.game.plays.get(best)
    verb, *words = played.split()
    if best == "catch":
        return Fault("missed a catch", "A player had one card and hadn't called UNO. A catch makes them draw two.")
    if best == "uno" or f"{played} uno" in turn.legal:
        return Fault("did not call UNO", "Anyone may catch a player who doesn't call, and that costs two cards.")
    if own and better:
        return _wrong_way(seen, own, better) if own.face is better.face else _wrong_card(seen, own, better)
    if (played, best) == ("accept", "challenge"):
        return Fault("let a likely bluff go", "From what had been seen, its player probably held the colour.")
    if verb == "color":
        return Fault("named the wrong colour", _compare_colors(seen, words[0], best.split()[-1]))
    if verb in _BY_VERB:
        return _BY_VERB[verb]
    if best in ("accept", "challenge"):
        return Fault("stacked at the wrong time", "The draw card was worth more than the penalty that it passed on.")
    if own and own.face.color is None:
        return _wild_spent(seen, own)
    return Fault("played when it was better to wait", "The card was worth keeping, or it helped the next player.")


def _wrong_way(seen: Habits, own: Play, better: Play) -> Fault:
    if own.color and better.color and own.color != better.color:
        return Fault("named the wrong colour", _compare_colors(seen, own.color, better.color))
    if own.towers != better.towers:
        return Fault("grabbed the wrong tower", "Another tower did more to complete the set, or to set a rival back.")
    return Fault("swapped with the wrong player", "Another player had a better hand to take.")


def _wrong_card(seen: Habits, own: Play, better: Play) -> Fault:
    face, other = own.face, better.face
    threat = f"The next player had {count_cards(seen.counts[seen.next])}"
    if face.color is None and other.color is None:
        return Fault("played the wrong wild", f"{threat}, and the other wild suited that better.")
    if face.color is None:
        return _wild_spent(seen, own)
    if other.color is None:
        return Fault("held a wild too long", f"{threat}, and the wild would have done more now than later.")
    if face.kind == "flip" != other.kind:
        return Fault("flipped at the wrong time", "By the backs on show, the other side suited the others more.")
    if other.kind == "flip" != face.kind:
        return Fault("missed a good flip", "By the backs on show, the other side suited the others less.")
    if seen.seven_zero and {face.kind, other.kind} & {"0", "7"} and face.kind != other.kind:
        return Fault("misjudged a swap of hands", "A 7 or a 0 is good only when it brings a better hand.")
    if (other.icon or better.towers) and not (face.icon or own.towers):
        return Fault("passed up a tower", "A tower blocks an attack, and all four cut a hand to one card.")
    if face.is_number and not other.is_number:
        return Fault("played a number instead of an action card", f"{threat}, and this was the time to hold them up.")
    if other.is_number and not face.is_number:
        return Fault("played an action card too early", f"{threat}. The action card would have done more later.")
    if other.color != face.color:
        return Fault("left the wrong colour in play", _compare_colors(seen, face.color, other.color, played=1))
    return Fault("played the wrong card of the colour", "The other card did more, or left an easier hand to play.")


def _wild_spent(seen: Habits, own: Play) -> Fault:
    color = seen.view["color"]
    if seen.is_bluff(own.face) and not seen.view.get("pending"):
        return Fault("made a risky bluff", f"With {color} in the hand, a challenge would send the penalty back.")
    return Fault("played a wild too early", "A wild goes on anything, so it is worth most near the end of the round.")


def _compare_colors(seen: Habits, chosen: str, better: str, played: int = 0) -> str:
    own, other = seen.colors.count(chosen) - played, seen.colors.count(better) - played
    if other > own:
        return f"{better.capitalize()} left {count_cards(other)} of the colour in hand, and {chosen} {own or 'none'}."
    return f"{better.capitalize()} looked harder for the others to follow than {chosen}, or left a better hand."
