"""What classic UNO adds in a terminal."""

from ..words import UnoWords


class ClassicUnoWords(UnoWords):
    sentences = {
        **UnoWords.sentences,
        "hands_swapped": "{seat} swaps hands with {target}.",
        "hands_passed": "Every hand is passed on.",
        "hand_received": "{seat} now holds {faces}",
    }
