"""The library's conformance suite, run on every registered game with its recorded matches."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardhall.conformance import Conformance
from cardhall.rules import GAMES, IllegalAction
from tests.cardhall.rules.matches import matches


class TestEveryGame(Conformance):
    @pytest.fixture(autouse=True, params=GAMES)
    def _each_game(self, request, monkeypatch):
        monkeypatch.setattr(GAMES["flip"], "secrets_path", "tests.cardhall.rules.flip_secrets:FlipSecrets")
        self.game = GAMES[request.param]

    def matches(self):
        return matches(self.game.slug)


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
