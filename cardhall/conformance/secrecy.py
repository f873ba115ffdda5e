"""No leak: deal again all that a viewer can't see, and what it is told stays the same."""

from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from random import Random
from typing import Any, Generic, TypeVar

from cardhall.referee import Referee
from cardhall.rules import Event, Game, View
from cardhall.rules.narrator import Narrator

from .base import Checks, Move, refusal

AnyGame = TypeVar("AnyGame", bound=Game)


def with_changes(game: AnyGame, piles: Iterable[Sequence[int]], **changes: object) -> AnyGame:
    return game.load(game.save() | {"cards": [bytes(pile).hex() for pile in piles]} | changes)


def piles_of(game: Game) -> list[bytearray]:
    return [bytearray.fromhex(pile) for pile in game.save()["cards"]]


class Secrets(Generic[AnyGame]):
    """What a viewer can't see, written out from the rules and apart from `view` and `sample`.

    This base deals again with the game's own `sample`, and so can check views but not the log.
    """

    def redeal(self, game: AnyGame, viewer: int | None, rng: Random) -> AnyGame:
        """Another table that the viewer couldn't tell from this one."""
        return game if viewer is None else game.sample(viewer, game.view(viewer), game.options, [], rng)

    def redeal_move(self, move: Move, viewer: int | None, rng: Random) -> tuple[AnyGame, str] | None:
        """The same, with an action there that the viewer couldn't tell from this one. None if the move shows all."""
        return None

    def view_from_log(self, seat: int, events: Sequence[Event]) -> View | None:
        """The fields of a seat's view that show cards, rebuilt from its events alone. None if the game doesn't say."""
        return None

    def forgotten(self, seat: int, dealt: AnyGame, moves: Sequence[Move], sample: AnyGame) -> list[str]:
        """What the seat saw in these moves, and can still place, that the sample has wrong."""
        return []


def _narrator(viewer: int | None, game: Game) -> Narrator:
    return Narrator(type(game), [f"Seat {seat}" for seat in range(game.seats)], viewer)


def _known_to(viewer: int | None, game: Game) -> tuple[object, ...]:
    if viewer is None:
        return game.to_act, game.view(None)
    view, legal = game.view(viewer), game.legal(viewer)
    text = _narrator(viewer, game).turn([], view, game.options, legal, viewer in game.to_act)
    return game.to_act, view, legal, text, str(refusal(game, viewer, "peek"))


def _told_of_move(viewer: int | None, game: Game, seat: int, action: str) -> tuple[object, ...]:
    entry = Referee(game, 1, [0] * game.seats, []).move(seat, action, "player").told_to(viewer)
    return entry, _narrator(viewer, game).text(entry), game.to_act, game.view(viewer)


class SecrecyChecks(Checks):
    def secrets(self) -> Secrets[Any]:
        secrets: Secrets[Any] = resolve_name(self.game.secrets_path)() if self.game.secrets_path else Secrets()
        return secrets

    def test_hidden_cards_change_no_view_legal_action_or_refusal(self) -> None:
        rng, changed = Random(0), 0
        for move in self.moves()[::2]:
            viewer = rng.choice([None, *range(move.before.seats)])
            twin = self.secrets().redeal(move.before, viewer, rng)
            assert _known_to(viewer, twin) == _known_to(viewer, move.before)
            changed += piles_of(twin) != piles_of(move.before)
        assert changed > len(self.moves()) / 4

    def test_hidden_cards_and_choices_change_nothing_in_the_log(self) -> None:
        rng, compared = Random(0), 0
        for move in self.moves():
            viewer = rng.choice([None, *range(move.before.seats)])
            if other := self.secrets().redeal_move(move, viewer, rng):
                twin, action = other
                told = _told_of_move(viewer, move.before.copy(), move.seat, move.action)
                assert _told_of_move(viewer, twin, move.seat, action) == told
                compared += 1
        assert compared > len(self.moves()) / 2 or not self.game.secrets_path
