"""The library's conformance suite, run on every registered game with its recorded matches."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardhall.conformance import Conformance
from cardhall.conformance.secrecy import piles_of
from cardhall.rules import GAMES, IllegalAction
from cardhall.rules.flip.cards import CARDS
from cardhall.rules.matching import bits, match
from cardhall.rules.uno.game import Uno
from tests.cardhall.rules.matches import matches


def possible(tracker, game):
    """For each card of each pile in a save's `cards`, the cards that the tracker says it can be."""
    if isinstance(game, Uno):
        looks = list(zip(*(side.names for side in game.sides), strict=True))
        allowed = cache(lambda mask: {looks[card] for card in bits(mask)})
        cards = cache(lambda mask: {card for card, look in enumerate(looks) if look in allowed(mask)})
        return [[cards(mask) for mask in pile] for pile in tracker.masks()]
    unseen = {CARDS[name] for name in tracker.unseen()}
    decks = [[{CARDS[name] for name in names} for names in tracker.deck(seat)] for seat in (0, 1)]
    rows = [[{card} for card in row] for row in tracker._rows]
    piles = zip(tracker._ends[2:], tracker._sizes[2:], strict=True)
    return [*decks, *rows, *([unseen] * (size - len(end)) + [{card} for card in end] for end, size in piles)]


class TestEveryGame(Conformance):
    @pytest.fixture(autouse=True, params=GAMES)
    def _each_game(self, request, monkeypatch):
        monkeypatch.setattr(GAMES["flip"], "secrets_path", "tests.cardhall.rules.flip_secrets:FlipSecrets")
        monkeypatch.setattr(Uno, "secrets_path", "tests.cardhall.rules.uno_secrets:UnoRecall")
        self.game = GAMES[request.param]

    def matches(self):
        return matches(self.game.slug)

    def test_the_tracker_never_rules_out_the_true_cards(self):
        for _, _, game, _, tracker in self.moments(0.1):
            for pile, allowed in zip(piles_of(game), possible(tracker, game), strict=True):
                fits = [sum(1 << place for place, card in enumerate(pile) if card in cards) for cards in allowed]
                assert len(pile) == len(allowed)
                assert match(fits) is not None


@pytest.mark.parametrize("slug", GAMES)
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(data=st.data())
def test_any_text_at_all_is_either_legal_or_refused(slug, data):
    game = matches(slug)[0].dealt.copy()
    words = st.sampled_from(" ".join(game.every_action()).split()) | st.text(max_size=5)
    action = game.canonical(" ".join(data.draw(st.lists(words, max_size=5))))
    game.shown_action(action)
    seat = game.to_act[0]
    if action in game.legal(seat):
        assert game.apply(seat, action)
    else:
        with pytest.raises(IllegalAction):
            game.apply(seat, action)
