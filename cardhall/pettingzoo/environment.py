"""A game behind PettingZoo's agent-environment cycle."""

import json
from random import Random
from typing import Any, Final

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from cardhall.rules import BadSetup, Event, IllegalAction, Result, get_game, tell
from cardhall.rules.game import SEED_BYTES
from cardhall.rules.observer import observer_for

# The one action that is not the game's: it lets a chance to call or catch UNO go by.
WAIT: Final = "wait"

_RENDER_MODES: Final = ("ansi", "human")
_ABOVE_ANY_SCORE: Final = 2**24


def env(game: str, seats: int = 2, render_mode: str | None = None, **options: object) -> Any:
    """The environment of a game, with the options of rated play unless others are given."""
    return OrderEnforcingWrapper(CardhallEnv(game, seats, render_mode, **options))


class CardhallEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match. Action number n is `actions[n]`, and `game` is the match being played."""

    def __init__(self, game: str, seats: int = 2, render_mode: str | None = None, **options: object) -> None:
        super().__init__()
        self._rules = rules = get_game(game)
        self._options = rules.check_setup(seats, {**rules.rated_options, **options})
        name = f"{rules.slug.replace('-', '_')}_v{rules.rules_version}"
        self.metadata = {"name": name, "render_modes": list(_RENDER_MODES), "is_parallelizable": False}
        if render_mode not in (None, *_RENDER_MODES):
            raise BadSetup({"render_mode": "Must be ansi, human or None."})
        self.render_mode = render_mode
        self.actions = [*rules.every_action(), WAIT]
        self._numbers = {action: number for number, action in enumerate(self.actions)}
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._rng = Random()

        self.game, _ = rules.start(seats, bytes(SEED_BYTES), self._options)
        self._observer = observer_for(rules, seats, self._options)
        shape = (self._observer.size,)
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _ABOVE_ANY_SCORE, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(int(seed))
        self.agents = self.possible_agents[:]
        self.game, events = self._rules.start(len(self.agents), self._rng.randbytes(SEED_BYTES), self._options)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, list[Event]]] = {agent: {"events": []} for agent in self.agents}
        self._moved(0, events)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(self.actions), np.int8)
        if agent == self.agent_selection:
            mask[[self._numbers[action] for action in self._choices(seat)]] = 1
        return {"observation": self._vector(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(agent)
        chosen = self.actions[action] if action is not None and 0 <= action < len(self.actions) else str(action)
        if chosen not in self._choices(seat):
            raise IllegalAction(seat, chosen, self._choices(seat))
        self.infos[agent] = {"events": []}
        if chosen == WAIT:
            self._select()
        else:
            self._moved(seat, self.game.apply(seat, chosen))
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table as a spectator sees it."""
        text = "\n".join(f"{key}: {json.dumps(value)}" for key, value in self.game.view(None).items())
        if self.render_mode == "human":
            print(text, end="\n\n")
            return None
        return text

    def close(self) -> None:
        """There is nothing to release."""

    def _vector(self, seat: int) -> NDArray[np.float32]:
        return np.frombuffer(self._observer(seat, self.game.view(seat)), np.float32)

    def _choices(self, seat: int) -> list[str]:
        legal = self.game.legal(seat)
        return [*legal, WAIT] if legal and seat not in self.game.to_act else legal

    def _moved(self, mover: int, events: list[Event]) -> None:
        game = self.game
        for seat, agent in enumerate(self.agents):
            self.infos[agent] = {"events": self.infos[agent]["events"] + tell(events, seat)}
        if game.result is not None:
            self._finish(game.result)
            return
        # Seats that may act out of turn are asked first, from the mover's left, or their chance would be gone.
        from_left = [(mover + step) % game.seats for step in range(1, game.seats + 1)]
        self._to_ask = [seat for seat in from_left if seat not in game.to_act and game.legal(seat)]
        self._select()

    def _select(self) -> None:
        seat = self._to_ask.pop(0) if self._to_ask else self._rng.choice(self.game.to_act)
        self.agent_selection = self.possible_agents[seat]

    def _finish(self, result: Result) -> None:
        """The reward is the share of the other seats beaten, less the share lost to."""
        for agent, own in zip(self.agents, result.ranks, strict=True):
            balance = sum((own < other) - (own > other) for other in result.ranks)
            self.rewards[agent] = balance / (len(result.ranks) - 1)
            (self.truncations if result.ending == "move_limit" else self.terminations)[agent] = True
        self._accumulate_rewards()
