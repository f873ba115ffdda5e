"""A game behind PettingZoo's agent-environment cycle."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any, Final

from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from cardhall.bots.observation import WAIT, action_numbers
from cardhall.rules import BadSetup, Event, IllegalAction, get_game, tell
from cardhall.rules.game import SEED_BYTES
from cardhall.rules.observer import observer_for

from .observations import Observation, as_arrays, observation_space, rewards_for

_RENDER_MODES: Final = ("ansi", "human")


class CardhallEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match. Action number n is `actions[n]`, and `game` is the match being played.

    The options are those of rated play unless others are given. It is dealt when it is made, so it has no need of
    PettingZoo's `OrderEnforcingWrapper`, which costs more on each step than a move does.
    """

    def __init__(
        self,
        game: str,
        seats: int = 2,
        render_mode: str | None = None,
        *,
        memory: bool = False,
        round_rewards: bool = False,
        **options: object,
    ) -> None:
        super().__init__()
        self._rules = rules = get_game(game)
        self._options = rules.check_setup(seats, {**rules.rated_options, **options})
        name = f"{rules.slug.replace('-', '_')}_v{rules.rules_version}"
        self.metadata = {"name": name, "render_modes": list(_RENDER_MODES), "is_parallelizable": False}
        if render_mode not in (None, *_RENDER_MODES):
            raise BadSetup({"render_mode": "Must be ansi, human or None."})
        self.render_mode = render_mode
        self._numbers = action_numbers(rules.slug)
        self.actions = list(self._numbers)
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._memory, self._round_rewards = memory, round_rewards
        self._observer = observer_for(rules, seats, self._options)
        self._rng = Random()
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: observation_space(rules, seats, self._options, memory) for agent in self.possible_agents
        }
        self.reset()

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
        self._rewarded, self._stepped = False, True
        self._trackers = [self._rules.tracker(seat, self._options) for seat in range(self.game.seats) if self._memory]
        self._unread: list[list[Event]] = [[] for _ in self._trackers]
        self._moved(0, events)

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        for agent in super().agent_iter(max_iter):
            assert self._stepped, "need to call step() or reset() in a loop over `agent_iter`"
            self._stepped = False
            yield agent

    def observe(self, agent: str) -> Observation:
        seat = self._seats[agent]
        view = self.game.view(seat)
        vector = self._observer(seat, view)
        if self._memory:
            self._trackers[seat], self._unread[seat] = self._trackers[seat].after(self._unread[seat], view), []
            vector.extend(self._observer.memory(self._trackers[seat]))
        return as_arrays(vector, self._choices if agent == self.agent_selection else (), self._numbers)

    def step(self, action: int | None) -> None:
        agent, self._stepped = self.agent_selection, True
        if not self.agents:
            EnvLogger.warn_step_after_terminated_truncated()
            return
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self._seats[agent]
        chosen = self.actions[action] if action is not None and 0 <= action < len(self.actions) else str(action)
        if chosen not in self._choices:
            raise IllegalAction(seat, chosen, self._choices[:])
        self.infos[agent] = {"events": []}
        self._cumulative_rewards[agent] = 0.0
        if self._rewarded:
            self.rewards, self._rewarded = dict.fromkeys(self.agents, 0.0), False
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

    def _moved(self, mover: int, events: list[Event]) -> None:
        game, infos = self.game, self.infos
        for seat, agent in enumerate(self.agents):
            told = tell(events, seat)
            infos[agent] = {"events": infos[agent]["events"] + told}
            if self._memory:
                self._unread[seat] += told
        if (game.result or self._round_rewards) and (rewards := rewards_for(game, events, self._round_rewards)):
            self.rewards, self._rewarded = dict(zip(self.agents, rewards, strict=True)), True
            self._accumulate_rewards()
        if game.result:
            ended = self.truncations if game.result.ending == "move_limit" else self.terminations
            ended.update(dict.fromkeys(self.agents, True))
            self._choices: list[str] = []
            return
        # Seats that may act out of turn are asked first, from the mover's left, or their chance would be gone.
        due, self._to_ask = game.to_act, []
        for step in range(1, game.seats + 1):
            seat = (mover + step) % game.seats
            if seat not in due and game.legal(seat):
                self._to_ask.append(seat)
        self._select()

    def _select(self) -> None:
        if self._to_ask:
            seat = self._to_ask.pop(0)
            self._choices = [*self.game.legal(seat), WAIT]
        else:
            seat = self._rng.choice(self.game.to_act)
            self._choices = self.game.legal(seat)
        self.agent_selection = self.possible_agents[seat]
