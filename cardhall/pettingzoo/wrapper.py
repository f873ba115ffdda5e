"""PettingZoo's check on the order of calls, without its cost on every step."""

from collections.abc import Iterator
from typing import Any

from pettingzoo.utils.wrappers import OrderEnforcingWrapper


class QuickOrderEnforcingWrapper(OrderEnforcingWrapper):  # type: ignore[misc]
    """The original reads each attribute through two `__getattr__`s, which costs more than a move does.

    This goes straight to the environment while a match runs, and leaves every call out of order to the original.
    """

    _running = False
    _stepped = False

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        super().reset(seed, options)
        self._running = self._stepped = True

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._running else super().last(observe)

    def step(self, action: int | None) -> None:
        self._stepped = True
        if self._running and self.env.agents:
            self.env.step(action)
        else:
            super().step(action)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        return _Agents(self, max_iter) if self._running else super().agent_iter(max_iter)


class _Agents:
    def __init__(self, wrapper: QuickOrderEnforcingWrapper, max_iter: int) -> None:
        self._wrapper, self._max_iter = wrapper, max_iter

    def __iter__(self) -> Iterator[str]:
        wrapper, env = self._wrapper, self._wrapper.env
        for _ in range(int(self._max_iter)):
            if not env.agents:
                return
            assert wrapper._stepped, "need to call step() or reset() in a loop over `agent_iter`"
            wrapper._stepped = False
            yield env.agent_selection
