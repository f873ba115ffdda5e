"""The games as PettingZoo environments. They need the extra: `pip install ".[pettingzoo]"`."""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ImportError('The environments need PettingZoo. In your clone of Cardhall, run: pip install ".[pettingzoo]"')

from .environment import WAIT, CardhallEnv, env

__all__ = ["WAIT", "CardhallEnv", "env"]
