"""A match kept in this process, with no server and no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from hashlib import sha256
from time import perf_counter
from typing import Any, Final, cast

from cardhall.bots.answers import Mistake
from cardhall.bots.fuel import FuelUse
from cardhall.bots.house import STAND_IN
from cardhall.bots.match import BotMatch
from cardhall.match_json import Match, export_json
from cardhall.referee import TIMEOUTS_TO_FORFEIT
from cardhall.rules import Game

from .loading import Bot, OnMistake, house_choose
from .specs import is_house

# So that a saved match stays well inside the size that can be read back.
MAX_NOTE_CHARS_A_SEAT = 200_000
_WITH_NO_SERVER: Final = {
    **dict.fromkeys(("rated", "seed_given", "invite_only", "private"), False),
    **dict.fromkeys(("unrated_reason", "tournament", "clock", "invite_token", "metadata", "void_reason")),
    "house_delay": 0,
    "created_at": None,
    "ended_at": None,
}
_PLAIN_SEAT: Final = {"display_name": None, "version": None, "seated": True, "bank_ms": None, "deadline": None}


class LocalMatch(BotMatch):
    def __init__(
        self, name: str, game: type[Game], players: Sequence[str], seed: bytes, options: Mapping[str, object]
    ) -> None:
        super().__init__(game, len(players), seed, options, name)
        self.name, self.players = name, players
        self.thinking = [0.0] * len(players)
        """The seconds that each seat's bot has spent in `choose`."""
        self.slowest = [0.0] * len(players)
        self.fuel = [FuelUse()] * len(players)
        self.notes: list[dict[str, Any]] = []
        """The bots' reasons for their moves."""
        self._note_chars = [0] * len(players)
        self._seat_fields: list[dict[str, Any]] = []
        self._stand_ins: dict[int, Bot] = {}
        self._stops_in_a_row = [0] * len(players)
        self._by = ["house" if is_house(player) else "player" for player in players]

    def resign(self, seat: int) -> None:
        self.entries.append(self.referee.leave(seat, "resign", "player"))

    def ask_seat(self, seat: int, bot: Bot, on_mistake: OnMistake) -> None:
        bot = self._stand_ins.get(seat, bot)
        self.seats[seat].params = bot.params
        turn, began = self.turn(seat), perf_counter()
        decision = bot.ask(turn, on_mistake)
        took = perf_counter() - began
        self.thinking[seat] += took
        self.slowest[seat] = max(self.slowest[seat], took)
        if decision.action is None:
            return
        mistake = decision.mistake
        entry = self.move(seat, decision.action, "clock" if mistake and mistake.is_timeout else self._by[seat])
        if (note := decision.full_note) and self._note_chars[seat] < MAX_NOTE_CHARS_A_SEAT:
            self._note_chars[seat] += len(note)
            self.notes.append({"seq": entry.seq, "seat": seat, "turn": entry.turn, "note": note})
        if mistake and (mistake.is_timeout or mistake.kind == "crashed"):
            self._count_stop(seat, mistake)
        else:
            self._stops_in_a_row[seat] = 0

    def _count_stop(self, seat: int, mistake: Mistake) -> None:
        """A hang forfeits at once, since waiting for it again would hold up the whole series."""
        self._stops_in_a_row[seat] += 1
        forfeits = mistake.kind == "hung" or self._stops_in_a_row[seat] >= TIMEOUTS_TO_FORFEIT
        if forfeits and not self.referee.over:
            self.entries.append(self.referee.leave(seat, "forfeit", "clock"))
            self._stand_ins[seat], self._by[seat] = Bot(STAND_IN, house_choose(STAND_IN)), "house"

    def play_out(self, bots: Sequence[Bot], on_mistake: OnMistake) -> None:
        while (seat := self.next_to_ask()) is not None:
            self.ask_seat(seat, bots[seat], on_mistake)
        for seat, bot in enumerate(bots):
            moved_at = {entry.seq - 1 for entry in self.entries if entry.seat == seat and entry.kind == "move"}
            fields, self.fuel[seat] = bot.runner.record(self.name, seat, moved_at)
            self._seat_fields.append(fields | {"params": bot.params} if bot.params else fields)
            bot.runner.forget(self.name, seat)

    def describe(self, seat: int | None) -> dict[str, Any]:
        """The match as a server would give it to this seat, or to a spectator."""
        referee, game, result = self.referee, self.referee.game, self.referee.result
        left = {entry.seat: entry.kind for entry in self.entries if entry.kind != "move"} if referee.left else {}
        seats = [
            {"seat": number, "player": player, "left": left.get(number)} for number, player in enumerate(self.players)
        ]
        you = None
        if seat is not None:
            you = {"seat": seat, "turn": referee.turns[seat], "legal": referee.legal(seat), "time_left_ms": None}
        return {
            "id": self.name,
            "game": game.slug,
            "rules_version": game.rules_version,
            "status": "finished" if result else "active",
            "options": dict(game.options),
            "seats": [each | _PLAIN_SEAT for each in seats],
            "seq": referee.seq,
            "to_act": list(referee.to_act),
            # Until the end, the hand of a seat that has left is its stand-in's.
            "view": game.view(None if seat in left and not result else seat),
            "you": you,
            "seed_hash": sha256(self.seed).hexdigest(),
            "seed": self.seed.hex() if result else None,
            "result": asdict(result) if result else None,
            **_WITH_NO_SERVER,
        }

    def export(self) -> dict[str, Any]:
        """A server's export, and also the bots' `notes`, and `params` on the seats that had any."""
        ended = cast(Match, self.describe(None))
        export: dict[str, Any] = {**export_json(ended, self.entries, self.referee), "notes": self.notes}
        for seat, fields in zip(export["seats"], self._seat_fields, strict=False):
            seat.update(fields)
        return export
