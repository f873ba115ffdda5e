"""Going through a match move by move, and adding up what play and luck did for each seat."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import fsum
from pkgutil import resolve_name
from typing import Any, Final

from cardhall.bots.turn import turn_at
from cardhall.errors import KitError
from cardhall.exports import steps
from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.replay import Step
from cardhall.rules import Game
from cardhall.verify import verify

from .judge import Fault, Judge
from .shapes import Decision, MistakeKind, Review, SeatReview

# The judge's deals must not follow from the match's seed, which no seat knew.
_SEED: Final = b"review"
_TIMED_OUT: Final = Fault("ran out of time", "No move came in time, so the default move was made.")


def can_review(game: type[Game]) -> bool:
    return game.judge_path is not None


def review(export: Mapping[str, Any]) -> Review:
    """Review a saved match. Raises Mismatch unless it verifies, and KitError if there is nothing to review."""
    if verify(export) is None:
        raise KitError("The match was never dealt, so it has no moves.")
    return review_verified(export)


def review_verified(export: Mapping[str, Any], only: Container[int] | None = None) -> Review:
    """With `only`, just those seats' moves are judged. That is quicker, but `play` and `luck` then mean nothing."""
    findings = Findings()
    *_, game = findings.extend(steps(export), only)
    return findings.review(game)


def _judge_of(game: Game) -> type[Judge]:
    if game.judge_path is None:
        raise KitError(f"{game.title} has no judge, so its matches can't be reviewed.")
    judge: type[Judge] = resolve_name(game.judge_path)
    return judge


@dataclass
class Findings:
    """A review so far. It is plain data, so the work can stop after any move and go on in another process."""

    chances: list[list[float]] = field(default_factory=list)
    round_ends: list[int] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    def extend(self, replay: Iterable[Step], only: Container[int] | None = None) -> Iterator[Game]:
        """Follow a replay from its deal. Judge each move that is new, and then yield the game."""
        entries: list[Entry] = []
        before: Referee | None = None
        for move, (referee, entry, _) in enumerate(replay):
            game, is_new = referee.game, move == len(self.chances)
            if before is None:
                judge = _judge_of(game)
                seats = [_Seat(judge(type(game), seat, game.options), entries) for seat in range(game.seats)]
            elif entry.action and entry.seat is not None and entry.seat not in before.left:
                seat = seats[entry.seat]
                if len(before.legal(entry.seat)) > 1:
                    seat.decisions += 1
                    if is_new and (only is None or entry.seat in only):
                        self.decisions.append(seat.decide(before, entry.action, entry.by))
            winner = next((event["seat"] for event in entry.events if event["type"] == "round_ended"), None)
            if winner is not None:
                for seat in seats:
                    seat.decisions = 0
            entries.append(entry)
            before = referee.copy()
            if not is_new:
                continue
            if winner is not None:
                self.round_ends.append(move)
                self.chances.append([float(seat == winner) for seat in range(game.seats)])
            elif entry.kind in ("start", "move"):
                self.chances.append([round(chance, 3) for chance in judge.chances(game)])
            else:
                self.chances.append(self.chances[-1])
            yield game

    def review(self, game: Game) -> Review:
        """The review, once every move has been judged."""
        results = [self.chances[move] for move in self.round_ends]
        if not results or self.chances[-1] != results[-1]:
            results.append(self.chances[-1])
        return Review(
            chances=self.chances,
            round_ends=self.round_ends,
            decisions=self.decisions,
            seats=[self._sum_up(seat, game.seats, [result[seat] for result in results]) for seat in range(game.seats)],
            caveats=_judge_of(game).caveats(game),
        )

    def _sum_up(self, seat: int, seats: int, results: list[float]) -> SeatReview:
        own = [decision for decision in self.decisions if decision["seat"] == seat]
        lost, won = fsum(decision["loss"] for decision in own), fsum(results) / len(results)
        # What one seat gives away is shared evenly among the rest.
        given = (fsum(decision["loss"] for decision in self.decisions) - lost) / (seats - 1)
        play = (given - lost) / len(results)
        return SeatReview(
            decisions=len(own),
            loss=round(lost / max(1, len(own)), 5),
            won=round(won, 4),
            play=round(play, 4),
            luck=round(won - 1 / seats - play, 4),
            kinds=_kinds(own),
        )


def _kinds(decisions: list[Decision]) -> list[MistakeKind]:
    kinds: dict[str, MistakeKind] = {}
    for decision in sorted(decisions, key=lambda decision: -decision["loss"]):
        if kind := decision["kind"]:
            first = MistakeKind(
                kind=kind, count=0, loss=0, move=decision["move"], best=decision["best"], worst=decision["loss"]
            )
            total = kinds.setdefault(kind, first)
            total["count"] += 1
            total["loss"] = round(total["loss"] + decision["loss"], 4)
    return sorted(kinds.values(), key=lambda total: -total["loss"])


class _Seat:
    """Tells a seat's judge what the seat was told."""

    def __init__(self, judge: Judge, entries: list[Entry]) -> None:
        self.decisions = 0  # in this round
        self._judge, self._entries = judge, entries
        self._told: list[dict[str, Any]] = []

    def decide(self, before: Referee, played: str, by: str) -> Decision:
        judge, seat, told = self._judge, self._judge.seat, self._told
        told += [entry.told_to(seat) for entry in self._entries[len(told) :]]
        turn = turn_at(before, seat, _SEED, lambda: told)
        decision = Decision(
            move=len(told), seat=seat, played=played, best=played, loss=0, kind=None, reason=None, losses={}
        )
        careful = self.decisions <= judge.careful_decisions
        best = judge.suggest(turn, careful)
        if best is not None and best != played and (losses := judge.price(turn, played, best, careful)):
            kind, reason = _TIMED_OUT if by == "clock" else judge.explain(turn, played, best)
            decision.update({"best": best, "loss": losses[played], "kind": kind, "reason": reason, "losses": losses})
        return decision
