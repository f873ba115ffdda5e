"""What classic UNO adds in words."""

from cardhall.rules.words import Position

from ..actions import Play
from ..words import UnoWords


class ClassicUnoWords(UnoWords):
    sentences = {
        **UnoWords.sentences,
        "hands_swapped": "{seat} swapped hands with {target}.",
        "hands_passed": "Every hand went to the next player.",
    }

    def effects(self, play: Play, position: Position) -> list[str]:
        if play.target is not None:
            return [f"you swap hands with {position.names[play.target]}"]
        if position.options["seven_zero"] and play.face.kind == "0" and len(position.view["hand"]) > 1:
            return ["every hand goes to the next player"]
        return super().effects(play, position)
