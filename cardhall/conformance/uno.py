"""What a viewer of an UNO game can't see, for the conformance suite."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import cast

from cardhall.rules import Event, View
from cardhall.rules.uno.cards import Side
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.recall import since_last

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

    def view_from_log(self, seat: int, events: Sequence[Event]) -> View:
        hand: list[str] = []
        view: View = {}
        backs: dict[int, Counter[str]] = defaultdict(Counter)
        just_drew = False
        for event in since_last(events, "round_started"):
            kind, own = event["type"], event.get("seat") == seat
            if kind in ("opened", "played", "flipped"):
                view["top"] = event.get("face") or event["top"]
            if own and kind in ("dealt", "hand_turned", "hand_received"):
                hand = list(event["faces"])
            elif own and kind == "drew":
                hand += event["faces"]
                just_drew = event["reason"] == "turn"
            elif own and kind in ("played", "passed"):
                if kind == "played":
                    del hand[-1 if just_drew else hand.index(event["face"])]
                just_drew = False
            elif own and kind == "kept":
                hand = [event["face"]]
            elif kind == "draw_back_seen":
                view["draw_back"] = event["back"]
            elif kind == "backs_seen":
                held, told = backs[event["seat"]], Counter[str](event["backs"])
                backs[event["seat"]] = {"hand": told, "drew": held + told, "played": held - told}[event["of"]]
        if backs:
            view["backs"] = [
                None if other == seat else sorted(backs[other].elements()) for other in range(len(backs) + 1)
            ]
        return view | {"hand": hand}

    def forgotten(self, seat: int, dealt: Uno, moves: Sequence[Move], sample: Uno) -> list[str]:
        """A face that the seat saw stays with its true card, until a shuffle or a hidden `keep`."""
        game, seen = dealt, self._seen(dealt, seat)
        for move in moves:
            before, game = game, cast(Uno, move.after)
            kinds = {event["type"] for event in move.events}
            if "round_started" in kinds:
                seen = set()
            elif "reshuffled" in kinds:
                seen -= {(card, side) for card in before.discard for side in game.sides if card != game.discard[-1]}
            elif move.action == "challenge" and move.seat == seat and before.wild_draw:
                shown = before.hands[(seat - before.direction) % game.seats][: before.wild_draw[1]]
                seen |= {(card, game.side) for card in shown}
            elif before.phase == "keep" and move.seat != seat:
                seen -= {(card, game.side) for card in before.hands[move.seat]}
            elif game.side is not before.side and move.seat != seat:
                # Of two Flip cards with one face, no view shows which was played.
                alike = before.side.cards_named[move.action.split()[1]]
                if alike <= set(before.hands[move.seat]):
                    seen -= {(card, game.side) for card in alike}
            seen |= self._seen(game, seat)

        wrong = []
        for side in game.sides:
            for other, (true, guess) in enumerate(zip(game.hands, sample.hands, strict=True)):
                missing = Counter(side.names[card] for card in true if (card, side) in seen) - Counter(side.show(guess))
                wrong += [f"seat {other} holds {face}" for face in missing]
            for true, guess in ((game.discard, sample.discard), (game.draw_pile, sample.draw_pile)):
                pairs = zip(true, side.show(guess), strict=True)
                wrong += [
                    f"{side.names[card]} is in a pile"
                    for card, face in pairs
                    if (card, side) in seen and face != side.names[card]
                ]
        return wrong

    def _seen(self, game: Uno, seat: int) -> set[tuple[int, Side]]:
        back = game.sides[game.sides.index(game.side) - 1]
        shown = self.faces_on_show(game, seat).items()
        return {(card, back if face.startswith("back ") else game.side) for card, face in shown}
