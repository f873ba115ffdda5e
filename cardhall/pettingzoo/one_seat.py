"""A Gymnasium environment: one seat of a game, against house bots."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardhall.bots import Turn, house_bots
from cardhall.bots.observation import WAIT, action_numbers
from cardhall.bots.order import next_to_ask
from cardhall.bots.turn import Memory, turn_at
from cardhall.referee import Referee
from cardhall.rules import BadSetup, get_game
from cardhall.rules.game import SEED_BYTES

from .observations import Observation, observation, observation_space, rewards_for


class OneSeatEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a match, from a seat drawn at random. Action number n is `actions[n]`, and `turn` is the seat's."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        game: str = "uno-flip",
        opponents: str | Sequence[str] = "house:eager",
        render_mode: str | None = None,
        *,
        memory: bool = False,
        round_rewards: bool = False,
        **options: object,
    ) -> None:
        self._rules = rules = get_game(game)
        names, known = [opponents] if isinstance(opponents, str) else list(opponents), house_bots(game)
        if unknown := [name for name in names if name not in known]:
            raise BadSetup({"opponents": f"There is no {unknown[0]!r}. Choose from: {', '.join(known)}."})
        if render_mode not in (None, "ansi"):
            raise BadSetup({"render_mode": "Must be ansi or None."})
        self._opponents, self._seats = [known[name] for name in names], range(len(names) + 1)
        self._options = rules.check_setup(len(self._seats), {**rules.rated_options, **options})
        self._memory, self._round_rewards, self.render_mode = memory, round_rewards, render_mode
        self.actions = list(action_numbers(rules.slug))
        self.action_space = spaces.Discrete(len(self.actions))
        self.observation_space = observation_space(rules, len(self._seats), self._options, memory)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._seed, self.seat = self.np_random.bytes(SEED_BYTES), int(self.np_random.integers(len(self._seats)))
        self._referee, dealt = Referee.deal(self._rules, len(self._seats), self._seed, self._options)
        self._entries, self._reward = [dealt], 0.0
        self._told: list[list[dict[str, Any]]] = [[] for _ in self._seats]
        self._memories = [Memory() for _ in self._seats]
        self._asked_at = [0] * len(self._seats)
        self._passed: set[int] = set()
        return self._play_to_own_turn(), {"illegal_action": False}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action is replaced as a server would: by the default move, or out of turn by `wait`."""
        turn, game = self.turn, self._referee.game
        chosen = self.actions[action] if 0 <= action < len(self.actions) else None
        illegal = chosen not in (turn.legal if turn.due else [*turn.legal, WAIT])
        if illegal:
            chosen = game.default_action(self.seat) if turn.due else WAIT
        self._move(self.seat, None if chosen == WAIT else chosen)
        seen = self._play_to_own_turn()
        reward, self._reward = self._reward, 0.0
        truncated = game.result is not None and game.result.ending == "move_limit"
        return seen, reward, game.result is not None and not truncated, truncated, {"illegal_action": illegal}

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that Stable-Baselines3's MaskablePPO asks for."""
        return observation(self.turn)["action_mask"].astype(bool)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return "\n".join(f"{key}: {json.dumps(value)}" for key, value in self.turn.view.items())

    def _play_to_own_turn(self) -> Observation:
        while (seat := next_to_ask(self._referee, self._seed, self._seats, self._passed)) not in (None, self.seat):
            assert seat is not None
            bot = self._opponents[(seat - self.seat) % len(self._seats) - 1]
            self._move(seat, bot.choose(self._turn(seat)))
        self.turn = self._turn(self.seat)
        return observation(self.turn, self._memory)

    def _move(self, seat: int, action: str | None) -> None:
        if action is None:
            self._passed.add(seat)
            return
        self._passed.clear()
        self._entries.append(entry := self._referee.move(seat, action, "player"))
        if rewards := rewards_for(self._referee.game, entry.events, self._round_rewards):
            self._reward += rewards[self.seat]

    def _turn(self, seat: int) -> Turn:
        asked_at, self._asked_at[seat] = self._asked_at[seat], self._referee.seq
        read_log = partial(self._log, seat)
        return turn_at(self._referee, seat, self._seed, read_log, None, asked_at, memory=self._memories[seat])

    def _log(self, seat: int) -> list[dict[str, Any]]:
        told = self._told[seat]
        told += [entry.told_to(seat) for entry in self._entries[len(told) :]]
        return told


gymnasium.register("Cardhall-v0", entry_point=f"{__name__}:OneSeatEnv")
