"""What UNO Power Grab adds in a terminal."""

from cardhall.rules.game import View
from cardhall.rules.words import Line

from ..words import UnoWords


class PowerGrabWords(UnoWords):
    sentences = {
        **UnoWords.sentences,
        "tower_taken": "{seat} takes the {tower} tower.",
        "blocked": "{seat} blocks it with the {tower} tower.",
        "kept": "Instant UNO! {seat} keeps one card and sheds {count}.",
        "towers_returned": "The towers go back to the middle.",
    }

    def beside_seat(self, view: View, seat: int) -> Line:
        towers = [tower for tower, holder in view["towers"].items() if holder == seat]
        return [f"   towers: {' '.join(towers)}"] if towers else []
