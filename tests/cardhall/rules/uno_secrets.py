"""What a seat of an UNO game has seen, for the conformance suite to hold against its log and its tracker."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import cast

from cardhall.conformance.base import Move
from cardhall.conformance.uno import UnoSecrets
from cardhall.rules import Event, View
from cardhall.rules.matching import bits
from cardhall.rules.uno.cards import Side
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.recall import since_last


class UnoRecall(UnoSecrets):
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
                alike = set(bits(before.side.masks[move.action.split()[1]]))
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
