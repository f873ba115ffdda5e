"""No leak: deal again all that a viewer can't see, and what it is told stays the same.

What a viewer can see is written out here from the rules, apart from `view` and `sample`. A game that has no entry in
SECRETS is dealt again by its own `sample`.
"""

from collections import defaultdict
from random import Random

import pytest

from cardhall.referee import Referee
from cardhall.rules import GAMES, IllegalAction
from tests.cardhall.rules.matches import moves


def with_changes(game, piles, **changes):
    return game.load(game.save() | {"cards": [bytes(pile).hex() for pile in piles]} | changes)


def piles_of(game):
    return [bytearray.fromhex(pile) for pile in game.save()["cards"]]


class Secrets:
    def redeal(self, game, viewer, rng):
        """Another table that the viewer couldn't tell from this one."""
        return game if viewer is None else game.sample(viewer, game.view(viewer), game.options, [], rng)

    def redeal_move(self, move, viewer, rng):
        """The same, with an action there that the viewer couldn't tell from this one. None if the move shows all."""


class UnoSecrets(Secrets):
    def faces_on_show(self, game, viewer):
        shown = {game.discard[-1]: game.top.name}
        if viewer is not None:
            shown |= {card: game.side.names[card] for card in game.hands[viewer]}
        for back in set(game.sides) - {game.side}:
            held = [hand for seat, hand in enumerate(game.hands) if viewer not in (seat, None)]
            shown |= {card: f"back {back.names[card]}" for cards in (game.draw_pile[-1:], *held) for card in cards}
        return shown

    def swap_lookalikes(self, game, look, rng):
        alike = defaultdict(list)
        for card in range(112):
            alike[look(card)].append(card)
        swaps = {}
        for cards in alike.values():
            swaps |= zip(cards, sorted(cards, key=lambda _: rng.random()), strict=True)
        return [[swaps[card] for card in pile] for pile in piles_of(game)]

    def redeal(self, game, viewer, rng):
        piles = self.swap_lookalikes(game, self.faces_on_show(game, viewer).get, rng)
        for seat, hand in enumerate(piles[2:]):
            if seat != viewer:
                rng.shuffle(hand)
        return with_changes(game, piles, seed=rng.randbytes(32).hex())

    def redeal_move(self, move, viewer, rng):
        game, kinds = move.before, {event["type"] for event in move.events}
        if "round_ended" in kinds:
            return None
        before, after = self.faces_on_show(game, viewer), self.faces_on_show(move.after, viewer)
        accused = game.hands[(move.seat - game.direction) % game.seats] if "challenged" in kinds else b""
        hidden_keep = game.phase == "keep" and viewer != move.seat

        def look(card):
            face = game.side.faces[card]
            played = face.name if face.name in move.action.split() and not hidden_keep else None
            verdict = (face.name if viewer == move.seat else str(face.color)) if card in accused else None
            stops_draw = game.phase == "challenge" and game.top.kind == "wild-draw-color" and face.color == game.color
            return before.get(card), after.get(card), played, verdict, stops_draw

        twin = with_changes(game, self.swap_lookalikes(game, look, rng))
        if hidden_keep:
            alike = [action for action in twin.legal(move.seat) if action.count(" ") == move.action.count(" ")]
            return twin, rng.choice(alike)
        return twin, move.action


class FlipSecrets(Secrets):
    def shuffle_decks(self, game, keep, rng):
        """Swap the cards of the two decks about, but for the top `keep` of each."""
        piles = piles_of(game)
        loose = list(piles[0][keep:] + piles[1][keep:])
        rng.shuffle(loose)
        cut = len(piles[0][keep:])
        piles[0][keep:], piles[1][keep:] = loose[:cut], loose[cut:]
        return piles

    def redeal(self, game, viewer, rng):
        unchosen = game.load(game.save() | {"choices": [None, None]})
        choices = [
            rng.choice(unchosen.legal(seat)) if choice and seat != viewer else choice
            for seat, choice in enumerate(game.choices)
        ]
        return with_changes(game, self.shuffle_decks(game, 0, rng), choices=choices, seed=rng.randbytes(32).hex())

    def redeal_move(self, move, viewer, rng):
        game = move.before
        if any(event["type"] in ("laid", "row_swapped") for event in move.events):
            return None
        secret = game.options["pace"] == "beats" and len(game.to_act) == 2 and viewer != move.seat
        action = rng.choice(game.legal(move.seat)) if secret else move.action
        return with_changes(game, self.shuffle_decks(game, 1, rng)), action


SECRETS = defaultdict(Secrets, {"uno-flip": UnoSecrets(), "uno-power-grab": UnoSecrets(), "flip": FlipSecrets()})


def known_to(viewer, game):
    if viewer is None:
        return game.to_act, game.view(None)
    try:
        game.apply(viewer, "peek")
    except IllegalAction as refusal:
        return game.to_act, game.view(viewer), game.legal(viewer), str(refusal)


def told_of_move(viewer, game, seat, action):
    entry = Referee(game, 1, [0] * game.seats, []).move(seat, action, "player")
    return entry.told_to(viewer), game.to_act, game.view(viewer)


@pytest.mark.parametrize("slug", GAMES)
def test_hidden_cards_change_no_view_legal_action_or_refusal(slug):
    rng, changed = Random(0), 0
    for move in moves(slug)[::2]:
        viewer = rng.choice([None, *range(move.before.seats)])
        twin = SECRETS[slug].redeal(move.before, viewer, rng)
        assert known_to(viewer, twin) == known_to(viewer, move.before)
        changed += piles_of(twin) != piles_of(move.before)
    assert changed > len(moves(slug)) / 4


@pytest.mark.parametrize("slug", SECRETS)
def test_hidden_cards_and_choices_change_nothing_in_the_log(slug):
    rng, compared = Random(0), 0
    for move in moves(slug):
        viewer = rng.choice([None, *range(move.before.seats)])
        if other := SECRETS[slug].redeal_move(move, viewer, rng):
            twin, action = other
            told = told_of_move(viewer, move.before.copy(), move.seat, move.action)
            assert told_of_move(viewer, twin, move.seat, action) == told
            compared += 1
    assert compared > len(moves(slug)) / 2
