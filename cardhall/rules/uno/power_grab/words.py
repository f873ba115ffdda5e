"""What UNO Power Grab adds in words."""

from typing import Final

from cardhall.rules.events import Event
from cardhall.rules.game import View
from cardhall.rules.words import Line, Position

from ..actions import Play
from ..rulebook import count_cards
from ..words import UnoWords, seat_after
from .game import TOWER_AGAINST

_LETTERS: Final = {"u": "U", "n": "N", "o": "O", "bang": "!"}
_BLOCKS: Final = {tower: kind.replace("-", " ").title() for kind, tower in TOWER_AGAINST.items()}


class PowerGrabWords(UnoWords):
    sentences = {**UnoWords.sentences, "towers_returned": "The towers went back to the middle."}
    own_rules = (
        "There are four towers, which start each round in the middle. "
        + " ".join(f"Tower {_LETTERS[tower]} (`{tower}`) blocks a {card}." for tower, card in _BLOCKS.items())
        + " If the next player holds the tower against your card, the card only sets the colour, and any stack is "
        "wiped out. They keep the tower and take their turn.",
        "You take a tower from the middle or from whoever has it. A number with a tower on it takes that tower: `play "
        "red-5-u`. A grab names towers that you don't have: `play wild-grab green o`, `play red-grab-two u bang`. The "
        "first card of a round takes no tower, and if it is a Grab Two, only its colour or a wild goes on it.",
        "When you take your fourth tower you have an Instant UNO. You must keep one card, `keep blue-2 uno`, and the "
        "rest are thrown away unseen. The towers then go back to the middle.",
    )

    def about_seat(self, view: View, seat: int) -> list[str]:
        held = (tower for tower, holder in view["towers"].items() if holder == seat)
        return [f"tower {_LETTERS[tower]}, which blocks {_BLOCKS[tower]}" for tower in held]

    def meaning(self, action: str, position: Position) -> str:
        verb, *rest = action.split()
        if verb != "keep":
            return super().meaning(action, position)
        call = "you call UNO" if "uno" in rest else "you don't call UNO, and can be caught"
        return f"Keep only {self.spoken(rest[0])}; {call}."

    def effects(self, play: Play, position: Position) -> list[str]:
        holders, victim = position.view["towers"], seat_after(position, position.seat)
        if (shield := TOWER_AGAINST.get(play.face.kind)) and holders[shield] == victim:
            return [f"{position.names[victim]} blocks it with tower {_LETTERS[shield]}"]
        if not (named := [play.face.icon] if play.face.icon else play.towers):
            return super().effects(play, position)
        lacking = [tower for tower, holder in holders.items() if holder != position.seat]
        taken = [f"you take tower {_LETTERS[tower]}" for tower in lacking if tower in named]
        return [*taken, "Instant UNO"] if len(taken) == len(lacking) and len(position.view["hand"]) > 2 else taken

    def sentence(self, event: Event) -> str | None:
        match event["type"]:
            case "tower_taken":
                source = "the middle" if event["holder"] is None else "{holder}"
                return f"{{seat}} took tower {_LETTERS[event['tower']]} from {source}."
            case "blocked":
                return f"{{seat}} blocked the {_BLOCKS[event['tower']]} with tower {_LETTERS[event['tower']]}."
            case "kept":
                kept = "{face}" if event["face"] else "one card"
                return f"Instant UNO: {{seat}} kept {kept} and threw away {count_cards(event['count'])}."
        return super().sentence(event)

    def spoken(self, face: str) -> str:
        number, _, tower = face.rpartition("-")
        return f"{super().spoken(number)} with tower {_LETTERS[tower]}" if tower in _LETTERS else super().spoken(face)

    def beside_seat(self, view: View, seat: int) -> Line:
        towers = [tower for tower, holder in view["towers"].items() if holder == seat]
        return [f"   towers: {' '.join(towers)}"] if towers else []
