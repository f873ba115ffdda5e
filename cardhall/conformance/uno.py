"""What a viewer of an UNO game can't see, for the conformance suite."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from random import Random
from typing import cast

from cardhall.rules.uno.game import Uno

from .base import Move
from .secrecy import Secrets, piles_of, with_changes


class UnoSecrets(Secrets[Uno]):
    def faces_on_show(self, game: Uno, viewer: int | None) -> dict[int, str]:
        shown = {game.discard[-1]: game.top.name}
        if viewer is not None:
            shown |= {card: game.side.names[card] for card in game.hands[viewer]}
        for back in set(game.sides) - {game.side}:
            held = [hand for seat, hand in enumerate(game.hands) if viewer not in (seat, None)]
            shown |= {card: f"back {back.names[card]}" for cards in (game.draw_pile[-1:], *held) for card in cards}
        return shown

    def swap_lookalikes(self, game: Uno, look: Callable[[int], Hashable], rng: Random) -> list[list[int]]:
        alike = defaultdict(list)
        for card in range(len(game.side.faces)):
            alike[look(card)].append(card)
        swaps: dict[int, int] = {}
        for cards in alike.values():
            swaps |= zip(cards, sorted(cards, key=lambda _: rng.random()), strict=True)
        return [[swaps[card] for card in pile] for pile in piles_of(game)]

    def redeal(self, game: Uno, viewer: int | None, rng: Random) -> Uno:
        piles = self.swap_lookalikes(game, self.faces_on_show(game, viewer).get, rng)
        for seat, hand in enumerate(piles[2:]):
            if seat != viewer:
                rng.shuffle(hand)
        return with_changes(game, piles, seed=rng.randbytes(32).hex())

    def redeal_move(self, move: Move, viewer: int | None, rng: Random) -> tuple[Uno, str] | None:
        game, kinds = cast(Uno, move.before), {event["type"] for event in move.events}
        if "round_ended" in kinds:
            return None
        before, after = self.faces_on_show(game, viewer), self.faces_on_show(cast(Uno, move.after), viewer)
        accused = game.hands[(move.seat - game.direction) % game.seats] if "challenged" in kinds else b""
        hidden_keep = game.phase == "keep" and viewer != move.seat

        def look(card: int) -> Hashable:
            face = game.side.faces[card]
            played = face.name if face.name in move.action.split() and not hidden_keep else None
            verdict = (face.name if viewer == move.seat else str(face.color)) if card in accused else None
            stops_draw = game.phase == "challenge" and game.top.kind == "wild-draw-color" and face.color == game.color
            ends_own_draw = move.action == "draw" and game.options["draw_until_playable"] and game.fits(face)
            # A forced play tells the table that a seat that draws or passes has nothing that fits.
            forces = move.action in ("draw", "pass") and game.options["force_play"] and game.fits(face)
            return before.get(card), after.get(card), played, verdict, stops_draw, ends_own_draw, forces

        twin = with_changes(game, self.swap_lookalikes(game, look, rng))
        if hidden_keep:
            alike = [action for action in twin.legal(move.seat) if action.count(" ") == move.action.count(" ")]
            return twin, rng.choice(alike)
        return twin, move.action
