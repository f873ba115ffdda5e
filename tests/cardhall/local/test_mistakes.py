import sys
from random import Random

import pytest

from cardhall import Turn
from cardhall.local.loading import Bot
from cardhall.rules import GAMES, new_game


def asked(choose, legal=("draw", "play red-5"), due=True):
    mistakes = []
    turn = Turn("uno-flip", {}, seat=1, number=6, view={"top": "red-7"}, legal=list(legal), due=due, match="m1")
    return Bot("ada", choose).ask(turn, mistakes.append).action, [report.text for report in mistakes]


def test_an_answer_is_taken_as_people_type_it():
    assert asked(lambda turn: " Play RED 5") == ("play red-5", [])


def test_a_bot_may_empty_its_list_of_legal_actions():
    assert asked(lambda turn: turn.legal.pop()) == ("play red-5", [])


def test_an_exception_is_reported_with_the_position_and_costs_a_default_move():
    action, (report,) = asked(lambda turn: turn.view["nope"])
    assert action == "draw"
    for part in ("match m1", "seat 1, turn 6", "KeyError: 'nope'", "test_mistakes.py", '"red-7"', "play red-5"):
        assert part in report
    assert "function.py" not in report


def test_mistakes_are_told_apart_by_their_cause_and_not_by_their_words():
    def choose(turn):
        raise ValueError(f"It answered {turn.number}. It ran out of fuel")

    turns = [Turn("flip", {}, 0, number, {}, ["flip"], due=False) for number in range(2)]
    first, second = (Bot("ada", choose).ask(turn, [].append).mistake for turn in turns)
    assert (first.kind, first.summary) == ("error", second.summary)
    assert first.summary == f"ValueError at {__file__}:{choose.__code__.co_firstlineno + 1}"


@pytest.mark.parametrize("choose", [lambda _: None, lambda _: "play gold-1", lambda _: [1], lambda _: sys.exit()])
def test_any_other_wrong_answer_costs_a_default_move(choose):
    action, reports = asked(choose)
    assert (action, len(reports)) == ("draw", 1)


def test_a_turn_that_is_not_due_may_be_let_go_and_has_no_default():
    assert asked(lambda turn: None, ["catch"], due=False) == (None, [])
    action, reports = asked(lambda turn: "draw", ["catch"], due=False)
    assert (action, len(reports)) == (None, 1)


@pytest.mark.parametrize("slug", GAMES)
def test_the_default_is_what_the_servers_clock_would_play(slug):
    rng = Random(5)
    for seed in range(4):
        game = new_game(slug, min(3, GAMES[slug].max_seats), seed, max_moves=1500)
        while game.result is None:
            seat = game.to_act[0]
            legal = game.legal(seat)
            turn = Turn(slug, game.options, seat, 0, game.view(seat), legal[:], due=True)
            assert Bot("ada", lambda turn: None).ask(turn, [].append).action == game.default_action(seat)
            game.apply(seat, rng.choice([action for action in legal if action != "draw"] or legal))
