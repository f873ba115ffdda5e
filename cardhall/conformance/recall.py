"""Perfect recall: a seat's log holds all that its views showed, and its tracker and samples honour all of it."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from cardhall.rules import Event, Game, Tracker, tell

from .base import Match
from .secrecy import SecrecyChecks


class Moment(NamedTuple):
    match: Match
    moves_made: int
    game: Game
    told: list[Event]
    tracker: Tracker


class RecallChecks(SecrecyChecks):
    def moments(self, share: float) -> Iterator[Moment]:
        """Some of the positions of each match, for a seat whose tracker has followed every move."""
        rng = Random(0)
        for match in self.matches():
            seat = rng.randrange(match.dealt.seats)
            tracker, told = self.game.tracker(seat, match.dealt.options), []
            steps = [(match.dealt, match.deal_events), *((move.after, move.events) for move in match.moves)]
            for moves_made, (game, events) in enumerate(steps):
                told += tell(events, seat)
                tracker = tracker.after(tell(events, seat), game.view(seat))
                if rng.random() < share:
                    yield Moment(match, moves_made, game, told, tracker)

    def test_a_seats_log_holds_all_that_its_views_show(self) -> None:
        for _, _, game, told, tracker in self.moments(0.2):
            rebuilt = self.secrets().view_from_log(tracker.seat, told) or {}
            assert rebuilt == {field: game.view(tracker.seat)[field] for field in rebuilt}

    def test_a_sample_forgets_nothing_that_the_seat_saw(self) -> None:
        rng = Random(0)
        for match, moves_made, game, _, tracker in self.moments(0.1):
            sample = tracker.sample(rng)
            assert sample.view(tracker.seat) == game.view(tracker.seat)
            forgotten = self.secrets().forgotten(tracker.seat, match.dealt, match.moves[:moves_made], sample)
            assert not forgotten, f"After move {moves_made} of the match with seed {match.seed.hex()}: {forgotten}"

    def test_a_tracker_fed_move_by_move_samples_as_one_given_the_whole_log(self) -> None:
        for _, _, game, told, tracker in self.moments(0.02):
            at_once = self.game.sample(tracker.seat, game.view(tracker.seat), game.options, told, Random(0))
            assert tracker.sample(Random(0)).save() == at_once.save()
