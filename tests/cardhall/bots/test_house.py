"""What the server relies on, from every house bot in every game."""

from random import Random

import pytest

from cardhall.bots import MEMORY, house_bots
from cardhall.bots.search import remembered
from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
from cardhall.rules import GAMES, BadSetup, tell
from tests.cardhall.bots.turns import choice, turn_in
from tests.cardhall.rules.matches import matches, moves
from tests.cardhall.rules.positions import flip, play, uno_flip

NAMES = [
    f"house:{name}" for name in ("random", "eager", "gambler", "hoarder", "spoiler", "tactician", "searcher", "master")
]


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
def test_each_game_has_the_same_bots_weakest_first(slug):
    bots = house_bots(slug)
    assert list(bots) == [bot.name for bot in bots.values()] == NAMES
    assert [bot.quick for bot in bots.values()] == [True] * 6 + [False] * 2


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
@pytest.mark.parametrize(("name", "every"), [("house:searcher", 80), ("house:master", 400)])
def test_a_search_gives_a_legal_move_and_the_same_one_again(slug, name, every):
    bot = house_bots(slug)[name]
    for game, seat, log in turns_with_logs(slug, every):
        action = bot.choose(turn_in(game, seat, log))
        assert action in game.legal(seat)
        assert bot.choose(turn_in(game, seat, log)) == action


@pytest.mark.parametrize("slug", ["uno-flip", "flip"])
def test_the_searcher_reads_no_further_back_than_its_memory(slug):
    searcher = house_bots(slug)["house:searcher"]
    for game, seat, log in turns_with_logs(slug, every=300):
        tail = [{"events": []}] * (MEMORY - len(log)) + log
        assert searcher.choose(turn_in(game, seat, [None, *tail])) == searcher.choose(turn_in(game, seat, tail))


def test_a_round_that_is_longer_than_the_memory_is_remembered_whole():
    deal, move = {"type": "round_started"}, {"type": "passed"}
    log = [{"events": [event]} for event in (deal, move, deal, *[move] * MEMORY)]
    assert remembered(turn_in(uno_flip("red-1", "red-2"), 0, log)) == [deal, *[move] * MEMORY]


@pytest.mark.parametrize("name", ["house:searcher", "house:master"])
def test_a_search_copes_with_a_log_that_begins_in_mid_round(name):
    for slug, every in (("uno-flip", 300), ("uno-power-grab", 900)):
        for game, seat, log in turns_with_logs(slug, every):
            assert house_bots(slug)[name].choose(turn_in(game, seat, log[-3:])) in game.legal(seat)


@pytest.mark.parametrize(
    ("name", "hand", "action"), [("searcher", "red-1", "play red-1"), ("master", "blue-1", "draw")]
)
def test_with_one_sensible_move_there_is_no_search(name, hand, action):
    turn = turn_in(uno_flip(f"{hand} blue-2 blue-3", "red-2"), 0)
    assert house_bots("uno-flip")[f"house:{name}"].choose(turn) == action
    assert "log" not in vars(turn)


@pytest.mark.parametrize("name", ["eager", "gambler", "hoarder", "spoiler", "tactician", "searcher", "master"])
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


def test_the_gambler_bluffs_the_spoiler_challenges_and_the_hoarder_keeps_its_action_cards():
    game = uno_flip("red-1 red-skip red-3 blue-2 blue-7 wild-draw-two", "red-2 red-4")
    assert choice("tactician", game) == choice("spoiler", game) == "play red-skip"
    assert choice("hoarder", game) == "play red-3"
    assert choice("gambler", game) == "play wild-draw-two red"
    play(game, "play wild-draw-two red")
    assert [choice(name, game, seat=1) for name in ("gambler", "tactician")] == ["accept", "challenge"]
    honest = uno_flip("blue-2 blue-3 wild-draw-two", "red-2 red-4")
    play(honest, "play wild-draw-two blue")
    assert [choice(name, honest, seat=1) for name in ("spoiler", "tactician")] == ["challenge", "accept"]


def test_a_seats_randomness_repeats_with_the_match_and_differs_by_seat_and_turn():
    def draw(seat, number):
        referee, _ = Referee.deal(GAMES["flip"], 2, bytes(32), None)
        referee.turns[seat] = number
        return turn_at(referee, seat, bytes(32), tuple).rng.random()

    assert draw(0, 0) == draw(0, 0)
    assert len({draw(0, 0), draw(0, 1), draw(1, 0)}) == 3
