"""A match kept in this process, with no server and no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from time import perf_counter
from typing import Any

from cardhall.bots.order import next_to_ask
from cardhall.bots.runners import BotHung, BotStopped, OutOfFuel
from cardhall.bots.turn import Memory, turn_at
from cardhall.match_json import Match, export_json, match_json, seat_json, you_json
from cardhall.referee import TIMEOUTS_TO_FORFEIT, Referee
from cardhall.rules import Game

from .loading import Bot, house_choose
from .mistakes import OnMistake, ask
from .specs import is_house

STAND_IN = "house:eager"
# So that a saved match stays well inside the size that can be read back.
MAX_NOTE_CHARS_A_SEAT = 200_000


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
        self.notes: list[dict[str, Any]] = []
        """The bots' reasons for their moves."""
        self._note_chars = [0] * len(players)
        self._seat_fields: list[dict[str, Any]] = []
        self._stand_ins: dict[int, Bot] = {}
        self._stops_in_a_row = [0] * len(players)
        self._by = ["house" if is_house(player) else "player" for player in players]
        self._turn_notes: list[dict[str, Any]] = [{} for _ in players]
        self._memories = [Memory() for _ in players]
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
        seq, asked_at = self.referee.seq, self._asked_at
        passed = [seat for seat in seats if asked_at[seat] == seq] if seq in asked_at else ()
        return next_to_ask(self.referee, self.seed, seats, passed)

    def ask_seat(self, seat: int, bot: Bot, on_mistake: OnMistake) -> None:
        referee, bot = self.referee, self._stand_ins.get(seat, bot)
        turn = turn_at(
            referee,
            seat,
            self.seed,
            self._readers[seat],
            self._turn_notes[seat],
            self._asked_at[seat],
            memory=self._memories[seat],
            match=self.name,
            params=bot.params,
        )
        self._asked_at[seat] = referee.seq
        began = perf_counter()
        decision = ask(bot, turn, on_mistake)
        took = perf_counter() - began
        self.thinking[seat] += took
        if took > self.slowest[seat]:
            self.slowest[seat] = took
        if decision.action is None:
            return
        by = "clock" if decision.stopped and isinstance(decision.stopped, BotHung | OutOfFuel) else self._by[seat]
        self.entries.append(referee.move(seat, decision.action, by))
        if decision.note and self._note_chars[seat] < MAX_NOTE_CHARS_A_SEAT:
            self._note_chars[seat] += len(decision.note)
            self.notes.append(
                {"seq": referee.seq, "seat": seat, "turn": referee.turns[seat] - 1, "note": decision.note}
            )
        if decision.stopped:
            self._count_stop(seat, decision.stopped)
        else:
            self._stops_in_a_row[seat] = 0

    def _count_stop(self, seat: int, stopped: BotStopped) -> None:
        """A hang forfeits at once, since waiting for it again would hold up the whole series."""
        self._stops_in_a_row[seat] += 1
        forfeits = isinstance(stopped, BotHung) or self._stops_in_a_row[seat] >= TIMEOUTS_TO_FORFEIT
        if forfeits and not self.referee.over:
            self.entries.append(self.referee.leave(seat, "forfeit", "clock"))
            self._stand_ins[seat], self._by[seat] = Bot(STAND_IN, house_choose(STAND_IN)), "house"

    def play_out(self, bots: Sequence[Bot], on_mistake: OnMistake) -> None:
        seats = range(len(bots))
        while (seat := self.next_to_ask(seats)) is not None:
            self.ask_seat(seat, bots[seat], on_mistake)
        for seat, bot in enumerate(bots):
            params = {"params": bot.params} if bot.params else {}
            self._seat_fields.append(bot.runner.seat_fields(self.name, seat) | params)
            bot.runner.forget(self.name, seat)

    def describe(self, seat: int | None) -> dict[str, Any]:
        return dict(self._json(seat))

    def _json(self, seat: int | None) -> Match:
        """The match as a server would give it to this seat, or to a spectator."""
        referee, game, result = self.referee, self.referee.game, self.referee.result
        left = {entry.seat: entry.kind for entry in self.entries if entry.kind != "move"} if referee.left else {}
        return match_json(
            referee,
            id=self.name,
            game=game.slug,
            rules_version=game.rules_version,
            status="finished" if result else "active",
            options=dict(game.options),
            seats=[seat_json(number, player, left=left.get(number)) for number, player in enumerate(self.players)],
            seq=referee.seq,
            you=None if seat is None else you_json(referee, seat),
            seed=self.seed.hex(),
            result=asdict(result) if result else None,
        )

    def export(self) -> dict[str, Any]:
        """A server's export, and also the bots' `notes`, and `params` on the seats that had any."""
        export: dict[str, Any] = {**export_json(self._json(None), self.entries, self.referee), "notes": self.notes}
        for seat, fields in zip(export["seats"], self._seat_fields, strict=False):
            seat.update(fields)
        return export
