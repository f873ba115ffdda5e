"""The house rules, a module each. `hand_size` needs none, since it is only a number."""

from ..game import HouseRule
from .draw_until_playable import DrawUntilPlayable
from .force_play import ForcePlay
from .jump_in import JumpIn
from .stacking import Stacking

# Those of every UNO game. An earlier rule wraps the later ones.
HOUSE_RULES: tuple[type[HouseRule], ...] = (Stacking, DrawUntilPlayable, ForcePlay, JumpIn)
FAMILY_RULES = {"stacking": "same", "draw_until_playable": True, "jump_in": True}
