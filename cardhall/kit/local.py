"""A match kept in this process, with no server and no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from time import perf_counter
from typing import Any

from cardhall.bots.order import next_to_ask
from cardhall.bots.turn import turn_at
from cardhall.match_json import Export, Match, export_json, match_json, seat_json, you_json
from cardhall.referee import Referee
from cardhall.rules import Game

from .loading import Bot, is_house
from .mistakes import OnMistake, ask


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
        seq = self.referee.seq
        passed = [seat for seat in seats if self._asked_at[seat] == seq]
        return next_to_ask(self.referee, self.seed, seats, passed)

    def ask_seat(self, seat: int, bot: Bot, on_mistake: OnMistake) -> None:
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
            self.ask_seat(seat, bots[seat], on_mistake)

    def describe(self, seat: int | None) -> dict[str, Any]:
        return dict(self._json(seat))

    def _json(self, seat: int | None) -> Match:
        """The match as a server would give it to this seat, or to a spectator."""
        referee, game, result = self.referee, self.referee.game, self.referee.result
        return match_json(
            referee,
            id=self.name,
            game=game.slug,
            rules_version=game.rules_version,
            status="finished" if result else "active",
            options=dict(game.options),
            seats=[seat_json(number, player) for number, player in enumerate(self.players)],
            seq=referee.seq,
            you=None if seat is None else you_json(referee, seat),
            seed=self.seed.hex(),
            result=asdict(result) if result else None,
        )

    def export(self) -> Export:
        return export_json(self._json(None), self.entries)
