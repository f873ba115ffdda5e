"""The games as PettingZoo and Gymnasium environments. They need: `pip install ".[pettingzoo]"`."""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ImportError('The environments need PettingZoo. In your clone of Cardhall, run: pip install ".[pettingzoo]"')

from cardhall.bots.observation import WAIT

from .environment import CardhallEnv
from .observations import observation
from .one_seat import OneSeatEnv

env = CardhallEnv

__all__ = ["WAIT", "CardhallEnv", "OneSeatEnv", "env", "observation"]
