"""A match kept in this process, with no server and no clock."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from random import Random
from time import perf_counter
from typing import Any

from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
from cardhall.rules import OPEN, Game
from cardhall.verify import EXPORT_FORMAT

from .asking import OnMistake, ask
from .loading import Bot, is_house


class LocalMatch:
    def __init__(
        self, name: str, game: type[Game], players: Sequence[str], seed: bytes, options: Mapping[str, object]
    ) -> None:
        self.name, self.players, self.seed = name, players, seed
        self.referee, dealt = Referee.deal(game, len(players), seed, options)
        self.entries = [dealt]
        self.thinking = [0.0] * len(players)
        """The seconds that each seat's bot has spent in `choose`."""
        self.slowest = [0.0] * len(players)
        self._by = ["house" if is_house(player) else "player" for player in players]
        self._notes: list[dict[str, Any]] = [{} for _ in players]
        self._told: list[list[dict[str, Any]]] = [[] for _ in players]
        self._readers = [partial(self.log_told_to, seat) for seat in range(len(players))]
        self._asked_at = [0] * len(players)
        self._rng = Random(seed)

    def log_told_to(self, seat: int) -> list[dict[str, Any]]:
        """Worked out on demand, since many bots never read it."""
        told = self._told[seat]
        told.extend([entry.told_to(seat) for entry in self.entries[len(told) :]])
        return told

    def move(self, seat: int, action: str) -> None:
        self.entries.append(self.referee.move(seat, action, self._by[seat]))

    def resign(self, seat: int) -> None:
        self.entries.append(self.referee.leave(seat, "resign", "player"))

    def next_to_ask(self, seats: Sequence[int]) -> int | None:
        """Of these seats, those with a chance to call or catch come first, or the chance would be gone."""
        if self.referee.cut_short:
            return None
        game, seq = self.referee.game, self.referee.seq
        due = game.to_act
        ready = [seat for seat in seats if seat not in due and self._asked_at[seat] != seq and game.legal(seat)]
        ready = ready or [seat for seat in due if seat in seats]
        if len(ready) > 1:
            return self._rng.choice(ready)
        return ready[0] if ready else None

    def let_move(self, seat: int, bot: Bot, on_mistake: OnMistake) -> None:
        turn = turn_at(self.referee, seat, self.seed, self._readers[seat], self._notes[seat], self._asked_at[seat])
        self._asked_at[seat] = self.referee.seq
        began = perf_counter()
        action = ask(bot, turn, self.name, on_mistake)
        took = perf_counter() - began
        self.thinking[seat] += took
        if took > self.slowest[seat]:
            self.slowest[seat] = took
        if action is not None:
            self.move(seat, action)

    def play_out(self, bots: Sequence[Bot], on_mistake: OnMistake) -> None:
        seats = range(len(bots))
        while (seat := self.next_to_ask(seats)) is not None:
            self.let_move(seat, bots[seat], on_mistake)

    def describe(self, seat: int | None) -> dict[str, Any]:
        """The match as a server would give it to this seat, or to a spectator."""
        referee, game, result = self.referee, self.referee.game, self.referee.result
        you = None
        if seat is not None:
            you = {"seat": seat, "turn": referee.turns[seat], "legal": referee.legal(seat), "time_left_ms": None}
        return {
            "id": self.name,
            "game": game.slug,
            "rules_version": game.rules_version,
            "status": "finished" if result else "active",
            "rated": False,
            "tournament": None,
            "options": dict(game.options),
            "clock": None,
            "seats": [
                {"seat": number, "player": player, "bank_ms": None, "deadline": None}
                for number, player in enumerate(self.players)
            ],
            "seq": referee.seq,
            "to_act": list(referee.to_act),
            "view": game.view(seat),
            "you": you,
            "seed_hash": hashlib.sha256(self.seed).hexdigest(),
            "seed": self.seed.hex() if result else None,
            "result": result and asdict(result),
        }

    def export(self) -> dict[str, Any]:
        return {"format": EXPORT_FORMAT, **self.describe(None), "log": [entry.told_to(OPEN) for entry in self.entries]}
