"""An agent's seat in a match, in this process or on a server. It is shown only the turns that have a real choice."""

import secrets
import threading
import time
from collections.abc import Sequence

from mcp.types import CallToolResult, TextContent

from cardhall.bots.house import STAND_IN, house_bots
from cardhall.errors import KitError
from cardhall.local.loading import load_bot
from cardhall.local.match import LocalMatch
from cardhall.online.client import LOST_RACE, Json, Refused
from cardhall.online.connections import LocalConnection, MatchConnection, log_mistake
from cardhall.rules import Game, Options, get_game
from cardhall.rules.game import SEED_BYTES
from cardhall.rules.narrator import Narrator, since_last_move
from cardhall.wording import names_at

WAIT = "wait"
# MCP clients commonly give up on a call after a minute.
PATIENCE_SECONDS = 25.0


class AgentMatch:
    """On a server, a chance to move out of turn would be gone before a model could answer, so none is offered."""

    def __init__(self, connection: MatchConnection, match: Json) -> None:
        self.id: str = match["id"]
        self._connection, self._match = connection, match
        self._log: list[Json] = []
        self._lock = threading.Lock()
        self._answered_at: int | None = None
        """The seq of the turn that the agent last answered. All that follows is news to it."""
        self._forced: list[str] = []

    def turn(self) -> CallToolResult:
        with self._lock:
            return self._next_turn()

    def move(self, typed: str) -> CallToolResult:
        with self._lock:
            action, legal = get_game(self._match["game"]).canonical(typed), self._legal()
            if action not in legal:
                choice = f"Choose one of: {', '.join(legal)}." if legal else "You have no move to make. Call get_turn."
                raise KitError(f"{typed[:80]!r} is not legal now, and nothing was played. {choice}")
            self._send(action)
            self._answered_at, self._forced = self._match["seq"], []
            return self._next_turn()

    def resign(self) -> CallToolResult:
        with self._lock:
            if self._match["status"] in ("waiting", "active"):
                self._resign()
            return self._next_turn()

    def _legal(self) -> list[str]:
        you = self._match["you"]
        return list(you["legal"]) if you["seat"] in self._match["to_act"] else []

    def _send(self, action: str) -> None:
        self._connection.move(self._match["you"]["turn"], action)

    def _resign(self) -> None:
        self._connection.resign()

    def _wait(self, until: float) -> list[str]:
        """Gives the legal actions, once the agent has some, or has no more part in the match, or the time has come."""
        seconds = 0.0
        while True:
            self._match, entries = self._connection.look(len(self._log), seconds)
            self._log += entries
            if (legal := self._legal()) or not self._is_playing() or (seconds := until - time.monotonic()) <= 0:
                return legal

    def _is_playing(self) -> bool:
        match = self._match
        return match["status"] in ("waiting", "active") and not match["seats"][match["you"]["seat"]]["left"]

    def _next_turn(self) -> CallToolResult:
        until = time.monotonic() + PATIENCE_SECONDS
        while len(legal := self._wait(until)) == 1:
            try:
                self._send(legal[0])
                self._forced.append(legal[0])
            except Refused as refusal:
                if refusal.code not in LOST_RACE:
                    raise
        match, log, you = self._match, self._log, self._match["you"]
        news = since_last_move(log, you["seat"]) if self._answered_at is None else log[self._answered_at :]
        names = [f"{name} (seat {seat})" for seat, name in enumerate(names_at(match))]
        narrator = Narrator(get_game(match["game"]), names, you["seat"])
        text = narrator.situation({**match, "you": you | {"legal": [each for each in legal if each != WAIT]}}, news)
        if WAIT in legal:
            text += f"\n- {WAIT}: Let the chance go."
        if self._forced:
            text = f"You had no choice of move, so this was played for you: {', '.join(self._forced)}.\n\n{text}"
        if not legal and self._is_playing():
            text += "\nCall get_turn to go on waiting for the other players."
        content = TextContent(type="text", text=f"Match {self.id}.\n\n{text}")
        fields = {"match": self.id, "legal": legal, "result": match["result"], "status": match["status"]}
        return CallToolResult(content=[content], structured_content=fields)


class LocalAgentMatch(AgentMatch):
    """The agent has seat 0. Like a bot in the arena, it is also asked about chances to move out of turn."""

    def __init__(self, game: type[Game], opponents: Sequence[str], options: Options) -> None:
        # A model chooses the opponents, so they must never name a file or a program to run.
        known = house_bots(game.slug)
        if strangers := [name for name in opponents if name not in known]:
            raise KitError(f"{strangers[0][:80]!r} can't play here. With no server, choose from: {', '.join(known)}.")
        seed = secrets.token_bytes(SEED_BYTES)
        self._local = LocalMatch(f"local-{secrets.token_hex(4)}", game, ["agent", *opponents], seed, options)
        self._bots = [load_bot(name) for name in opponents]
        super().__init__(LocalConnection(self._local, dict(enumerate(self._bots, start=1))), self._local.describe(0))

    def _legal(self) -> list[str]:
        if self._local.next_to_ask() != 0:
            return []
        return super()._legal() or [*self._match["you"]["legal"], WAIT]

    def _send(self, action: str) -> None:
        if action == WAIT:
            self._local.turn(0)  # a seat that is asked, and makes no move, lets its chance go
        else:
            super()._send(action)

    def _resign(self) -> None:
        super()._resign()
        self._local.play_out([load_bot(STAND_IN), *self._bots], log_mistake)
