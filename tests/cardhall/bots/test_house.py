"""What the server relies on, from every house bot in every game."""

from random import Random

import pytest

from cardhall.bots import MEMORY, house_bots
from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
from cardhall.rules import GAMES, BadSetup, tell
from tests.cardhall.bots.turns import choice, turn_in
from tests.cardhall.rules.matches import matches, moves
from tests.cardhall.rules.positions import flip, play, uno_flip

NAMES = ["house:random", "house:eager", "house:tactician", "house:searcher"]


def turns_with_logs(slug, every):
    """Some of the turns of the test matches, in turn and out of it, each with its seat's whole log."""
    rng = Random(0)
    for match in matches(slug):
        history = [match.deal_events]
        for move in match.moves:
            rare = move.action.startswith(("keep", "color", "catch"))
            if rng.random() < (5 if rare else 1) / every:
                yield move.before, move.seat, [{"events": tell(events, move.seat)} for events in history]
            history.append(move.events)


@pytest.mark.parametrize("slug", ["uno-flip", "UNO Power Grab", "flip", "uno"])
def test_each_game_has_the_four_bots_weakest_first(slug):
    bots = house_bots(slug)
    assert list(bots) == [bot.name for bot in bots.values()] == NAMES
    assert [bot.quick for bot in bots.values()] == [True, True, True, False]


def test_an_unknown_game_has_no_bots():
    with pytest.raises(BadSetup):
        house_bots("poker")


@pytest.mark.parametrize("slug", GAMES)
def test_quick_bots_move_legally_and_never_read_the_log(slug):
    quick = [bot for bot in house_bots(slug).values() if bot.quick]
    for move in moves(slug)[::2]:
        turn = turn_in(move.before, move.seat)
        for bot in quick:
            action = bot.choose(turn)
            assert action in turn.legal or (action is None and not turn.due)
        assert "log" not in vars(turn)
        assert turn.notes == {}


@pytest.mark.parametrize("slug", GAMES)
def test_a_search_gives_a_legal_move_and_the_same_one_again(slug):
    for bot in [bot for bot in house_bots(slug).values() if not bot.quick]:
        for game, seat, log in turns_with_logs(slug, every=80):
            action = bot.choose(turn_in(game, seat, log))
            assert action in game.legal(seat)
            assert bot.choose(turn_in(game, seat, log)) == action


@pytest.mark.parametrize("slug", ["uno-flip", "flip"])
def test_the_searcher_reads_no_further_back_than_its_memory(slug):
    searcher = house_bots(slug)["house:searcher"]
    for game, seat, log in turns_with_logs(slug, every=300):
        tail = [{"events": []}] * (MEMORY - len(log)) + log
        assert searcher.choose(turn_in(game, seat, [None, *tail])) == searcher.choose(turn_in(game, seat, tail))


def test_the_searcher_copes_with_a_round_older_than_its_memory():
    for game, seat, log in turns_with_logs("uno-flip", every=300):
        assert house_bots("uno-flip")["house:searcher"].choose(turn_in(game, seat, log[-3:])) in game.legal(seat)


def test_with_one_sensible_move_the_searcher_does_not_search():
    turn = turn_in(uno_flip("red-1 blue-2 blue-3", "red-2"), 0)
    assert house_bots("uno-flip")["house:searcher"].choose(turn) == "play red-1"
    assert "log" not in vars(turn)


@pytest.mark.parametrize("name", ["eager", "tactician", "searcher"])
def test_no_call_is_missed(name):
    game = uno_flip("red-1 blue-2", "red-2 red-3 red-4", "red-5")
    assert choice(name, game) == "play red-1 uno"
    play(game, "play red-1")
    assert [choice(name, game, seat) for seat in range(3)] == ["uno", "catch", "catch"]
    assert choice(name, flip(["6h", "2c"], ["7c", "7d"])) == "flip"


def test_random_takes_any_action_when_due_and_none_otherwise():
    game = uno_flip("red-1 blue-2", "red-2", "red-5")
    assert {choice("random", game, number=number) for number in range(20)} == set(game.legal(0))
    play(game, "play red-1")
    assert choice("random", game, seat=2) is None


def test_eager_plays_any_card_rather_than_draw_and_never_challenges():
    game = uno_flip("red-1 blue-7 wild-draw-two", "red-2")
    assert {choice("eager", game, number=number) for number in range(40)} == set(game.legal(0)) - {"draw"}
    play(game, "play wild-draw-two red")
    assert choice("eager", game, seat=1) == "accept"


def test_a_seats_randomness_repeats_with_the_match_and_differs_by_seat_and_turn():
    def draw(seat, number):
        referee, _ = Referee.deal(GAMES["flip"], 2, bytes(32), None)
        referee.turns[seat] = number
        return turn_at(referee, seat, bytes(32), tuple).rng.random()

    assert draw(0, 0) == draw(0, 0)
    assert len({draw(0, 0), draw(0, 1), draw(1, 0)}) == 3
