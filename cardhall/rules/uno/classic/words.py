"""What classic UNO adds in words."""

from ..words import UnoWords


class ClassicUnoWords(UnoWords):
    sentences = {
        **UnoWords.sentences,
        "hands_swapped": "{seat} swapped hands with {target}.",
        "hands_passed": "Every hand went to the next player.",
    }
