"""The fixed points of the strength scale. Every other strength is measured against these house bots."""

from typing import Final

BASE_BOT: Final = "house:eager"
BASE_STRENGTH: Final = 1500.0

# In the UNO games the tactician is so far above house:eager that measuring the gap takes thousands of matches. So it is
# measured once, and not on every server. docs/ratings.md has the command, to run whenever either bot changes.
_TACTICIAN: Final = {"uno": 2248.0, "uno-flip": 2154.0, "uno-power-grab": 2233.0}


def anchors(game: str) -> dict[str, float]:
    """The strengths that are fixed in a game, by the house bot's name."""
    return {BASE_BOT: BASE_STRENGTH} | ({"house:tactician": _TACTICIAN[game]} if game in _TACTICIAN else {})
