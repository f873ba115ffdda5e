"""A Gymnasium environment: one seat of a game, against house bots."""

import json
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardhall.bots import house_bots
from cardhall.bots.match import BotMatch
from cardhall.bots.observation import WAIT, action_numbers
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
        deal, self.seat = self.np_random.bytes(SEED_BYTES), int(self.np_random.integers(len(self._seats)))
        self._table, self._reward = BotMatch(self._rules, len(self._seats), deal, self._options), 0.0
        return self._play_to_own_turn(), {"illegal_action": False}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action is replaced as a server would: by the default move, or out of turn by `wait`."""
        turn, game = self.turn, self._table.referee.game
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
        while (seat := self._table.next_to_ask()) is not None and seat != self.seat:
            bot = self._opponents[(seat - self.seat) % len(self._seats) - 1]
            self._move(seat, bot.choose(self._table.turn(seat)))
        self.turn = self._table.turn(self.seat)
        return observation(self.turn, self._memory)

    def _move(self, seat: int, action: str | None) -> None:
        if action is not None:
            entry = self._table.move(seat, action)
            if rewards := rewards_for(self._table.referee.game, entry.events, self._round_rewards):
                self._reward += rewards[self.seat]


gymnasium.register("Cardhall-v0", entry_point=f"{__name__}:OneSeatEnv")
