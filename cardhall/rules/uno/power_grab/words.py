"""What UNO Power Grab adds in words."""

from typing import Final

from cardhall.rules.events import Event
from cardhall.rules.game import View
from cardhall.rules.words import Line

from ..words import UnoWords, count_cards
from .game import TOWER_AGAINST

_LETTERS: Final = {"u": "U", "n": "N", "o": "O", "bang": "!"}
_BLOCKS: Final = {tower: kind.replace("-", " ").title() for kind, tower in TOWER_AGAINST.items()}


class PowerGrabWords(UnoWords):
    sentences = {**UnoWords.sentences, "towers_returned": "The towers went back to the middle."}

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
