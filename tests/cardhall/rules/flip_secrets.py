"""What a viewer of Flip can't see, for the conformance suite."""

from collections.abc import Sequence
from random import Random
from typing import cast

from cardhall.conformance.base import Move
from cardhall.conformance.secrecy import Secrets, piles_of, with_changes
from cardhall.rules import Event, View, tell
from cardhall.rules.flip.game import Flip


class FlipSecrets(Secrets[Flip]):
    def shuffle_decks(self, game: Flip, keep: int, rng: Random) -> list[bytearray]:
        """Swap the cards of the two decks about, but for the top `keep` of each."""
        piles = piles_of(game)
        loose = list(piles[0][keep:] + piles[1][keep:])
        rng.shuffle(loose)
        cut = len(piles[0][keep:])
        piles[0][keep:], piles[1][keep:] = loose[:cut], loose[cut:]
        return piles

    def redeal(self, game: Flip, viewer: int | None, rng: Random) -> Flip:
        unchosen = game.load(game.save() | {"choices": [None, None]})
        choices = [
            rng.choice(unchosen.legal(seat)) if choice and seat != viewer else choice
            for seat, choice in enumerate(game.choices)
        ]
        return with_changes(game, self.shuffle_decks(game, 0, rng), choices=choices, seed=rng.randbytes(32).hex())

    def redeal_move(self, move: Move, viewer: int | None, rng: Random) -> tuple[Flip, str] | None:
        game = cast(Flip, move.before)
        if any(event["type"] in ("laid", "row_swapped") for event in move.events):
            return None
        secret = game.options["pace"] == "beats" and len(game.to_act) == 2 and viewer != move.seat
        action = rng.choice(game.legal(move.seat)) if secret else move.action
        return with_changes(game, self.shuffle_decks(game, 1, rng)), action

    def view_from_log(self, seat: int, events: Sequence[Event]) -> View:
        rows: list[list[str]] = [[], []]
        tops = ["", ""]
        for event in events:
            if event["type"] == "refilled":
                rows[event["seat"]] += event["cards"]
            elif event["type"] == "row_swapped":
                rows[event["seat"]].clear()
            elif event["type"] in ("placed", "laid"):
                tops[event.get("pile", event["seat"])] = event["card"]
                if event.get("from_row", True):
                    rows[event["seat"]].remove(event["card"])
        return {"rows": rows, "tops": tops}

    def forgotten(self, seat: int, dealt: Flip, moves: Sequence[Move], sample: Flip) -> list[str]:
        game, put_under = cast(Flip, moves[-1].after) if moves else dealt, [0, 0]
        for event in tell((event for move in moves for event in move.events), seat):
            if event["type"] in ("row_swapped", "flip_called"):
                put_under[event.get("target", event["seat"])] += len(event["cards"])
        wrong = [] if sample.piles == game.piles else ["the piles"]
        for other, count in enumerate(put_under):
            if count and sample.decks[other][-count:] != game.decks[other][-count:]:
                wrong.append(f"the cards under deck {other}")
        return wrong
