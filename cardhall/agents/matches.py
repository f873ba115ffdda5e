"""An agent's seat in a match, in this process or on a server. It is shown only the turns that have a real choice."""

import logging
import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from cardhall.bots import house_bots
from cardhall.errors import KitError
from cardhall.local.loading import Bot, house_choose
from cardhall.local.match import LocalMatch
from cardhall.online.client import LOST_RACE, Client, Json, Refused, path
from cardhall.rules import Game, Options, get_game
from cardhall.rules.game import SEED_BYTES
from cardhall.rules.narrator import Narrator, since_last_move
from cardhall.wording import names_at

logger = logging.getLogger(__name__)

WAIT = "wait"
# MCP clients commonly give up on a call after a minute.
PATIENCE_SECONDS = 25.0


class AgentTurn(NamedTuple):
    text: str
    match: Json
    legal: list[str]


class AgentMatch(ABC):
    def __init__(self, match: Json) -> None:
        self.id: str = match["id"]
        self._match = match
        self._lock = threading.Lock()
        self._answered_at: int | None = None
        """The seq of the turn that the agent last answered. All that follows is news to it."""
        self._forced: list[str] = []

    def turn(self) -> AgentTurn:
        with self._lock:
            return self._next_turn()

    def move(self, typed: str) -> AgentTurn:
        with self._lock:
            action, legal = get_game(self._match["game"]).canonical(typed), self._legal()
            if action not in legal:
                choice = f"Choose one of: {', '.join(legal)}." if legal else "You have no move to make. Call get_turn."
                raise KitError(f"{typed[:80]!r} is not legal now, and nothing was played. {choice}")
            self._send(action)
            self._answered_at, self._forced = self._match["seq"], []
            return self._next_turn()

    def resign(self) -> AgentTurn:
        with self._lock:
            if self._match["status"] in ("waiting", "active"):
                self._resign()
            return self._next_turn()

    def _legal(self) -> list[str]:
        you = self._match["you"]
        return list(you["legal"]) if you["seat"] in self._match["to_act"] else []

    def _next_turn(self) -> AgentTurn:
        until = time.monotonic() + PATIENCE_SECONDS
        self._match = self._wait(until)
        while len(legal := self._legal()) == 1:
            try:
                self._send(legal[0])
                self._forced.append(legal[0])
            except Refused as refusal:
                if refusal.code not in LOST_RACE:
                    raise
            self._match = self._wait(until)
        match, log, you = self._match, self._log(), self._match["you"]
        news = since_last_move(log, you["seat"]) if self._answered_at is None else log[self._answered_at :]
        names = [f"{name} (seat {seat})" for seat, name in enumerate(names_at(match))]
        narrator = Narrator(get_game(match["game"]), names, you["seat"])
        text = narrator.situation({**match, "you": you | {"legal": [each for each in legal if each != WAIT]}}, news)
        if WAIT in legal:
            text += f"\n- {WAIT}: Let the chance go."
        if self._forced:
            text = f"You had no choice of move, so this was played for you: {', '.join(self._forced)}.\n\n{text}"
        if not legal and match["status"] in ("waiting", "active") and not match["seats"][you["seat"]]["left"]:
            text += "\nCall get_turn to go on waiting for the other players."
        return AgentTurn(f"Match {self.id}.\n\n{text}", match, legal)

    @abstractmethod
    def _wait(self, until: float) -> Json:
        """The match, once the agent may move, it has ended, or the time has come."""

    @abstractmethod
    def _log(self) -> Sequence[Json]:
        """The log up to the match that `_wait` gave."""

    @abstractmethod
    def _send(self, action: str) -> None: ...

    @abstractmethod
    def _resign(self) -> None: ...


class LocalAgentMatch(AgentMatch):
    """The agent has seat 0. Like a bot in the arena, it is also asked about chances to move out of turn."""

    def __init__(self, game: type[Game], opponents: Sequence[str], options: Options) -> None:
        # A model chooses the opponents, so they must never name a file or a program to run.
        known = house_bots(game.slug)
        if strangers := [name for name in opponents if name not in known]:
            raise KitError(f"{strangers[0][:80]!r} can't play here. With no server, choose from: {', '.join(known)}.")
        seed = secrets.token_bytes(SEED_BYTES)
        self._local = LocalMatch(f"local-{secrets.token_hex(4)}", game, ["agent", *opponents], seed, options)
        self._bots = {seat: Bot(name, house_choose(name)) for seat, name in enumerate(opponents, start=1)}
        super().__init__(self._local.describe(0))

    def _legal(self) -> list[str]:
        chances = self._match["you"]["legal"]
        return super()._legal() or ([*chances, WAIT] if chances else [])

    def _wait(self, until: float) -> Json:
        while (seat := self._local.next_to_ask()) is not None and seat in self._bots:
            self._local.ask_seat(seat, self._bots[seat], lambda mistake: logger.error("%s", mistake.text))
        return self._local.describe(0)

    def _log(self) -> Sequence[Json]:
        return self._local.log_told_to(0)

    def _send(self, action: str) -> None:
        if action == WAIT:
            self._local.turn(0)  # a seat that is asked, and makes no move, lets its chance go
        else:
            self._local.move(0, action)

    def _resign(self) -> None:
        self._local.resign(0)
        self._bots[0] = Bot("house:eager", house_choose("house:eager"))


class ServerAgentMatch(AgentMatch):
    """A chance to move out of turn would be gone before a model could answer, so none is offered."""

    def __init__(self, client: Client, match: Json) -> None:
        super().__init__(match)
        self._client, self._route = client, path("matches", match["id"])
        self._entries: list[Json] = []

    def _wait(self, until: float) -> Json:
        match: Json = self._client.get(self._route)
        seat = match["you"]["seat"]
        while match["status"] in ("waiting", "active") and not match["seats"][seat]["left"]:
            if seat in match["to_act"] or (seconds := until - time.monotonic()) <= 0:
                break
            match = self._client.get(self._route, after=match["seq"], wait=round(seconds, 1))
            seat = match["you"]["seat"]  # an early start drops the empty seats
        return match

    def _log(self) -> Sequence[Json]:
        while len(self._entries) < self._match["seq"]:
            self._entries += self._client.get(f"{self._route}/log", after=len(self._entries))["results"]
        return self._entries[: self._match["seq"]]

    def _send(self, action: str) -> None:
        self._client.post(f"{self._route}/moves", turn=self._match["you"]["turn"], action=action)

    def _resign(self) -> None:
        self._client.post(f"{self._route}/resign")
