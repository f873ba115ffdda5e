"""`plays_like` names copies of the known bots, and no one else."""

import inspect
import random
from functools import partial
from itertools import count

import pytest

from cardhall.bots import house_bots, starter
from cardhall.bots.answers import Answer, Mistake
from cardhall.bots.runners import FunctionRunner
from cardhall.bots.uno import tactician
from cardhall.likeness import plays_like
from cardhall.rules import GAMES
from cardhall.sandbox import SandboxedSeat
from tests.support.sandbox import house_code, python_program
from training import rule_bots

UNO_GAMES = [game for game in GAMES if game != "flip"]
QUICK = [name for name, bot in house_bots("uno").items() if bot.quick]
STALE = "If a known bot has changed, run `python -m training.likeness`."


def found(choose, games=GAMES):
    return plays_like(lambda: FunctionRunner(choose), games)


def named(choose, games=GAMES):
    return {game: alike["bot"] for game, alike in found(choose, games).items()}


def wrapper(name):
    return lambda turn: house_bots(turn.game)[name].choose(turn)


def counted(turn):
    turn.notes["asked"] = turn.notes.get("asked", -1) + 1
    return turn.notes["asked"] % 25 == 0


STRAYS = {
    "by its turn number": lambda turn: turn.number % 25 == 7,
    "by a count": counted,
    "by turn.rng": lambda turn: turn.rng.random() < 0.04,
    "by its own luck": lambda turn: random.Random(f"{turn.number} {turn.legal}").random() < 0.04,
}


def straying(name, strays):
    def choose(turn):
        astray, action = strays(turn), wrapper(name)(turn)
        return next(other for other in turn.legal if other != action) if astray else action

    return choose


@pytest.mark.parametrize("name", QUICK)
def test_a_wrapper_of_a_quick_bot_is_named(name):
    assert found(wrapper(name)) == {game: {"bot": name, "share": 1} for game in GAMES}, STALE


def test_the_starter_is_named():
    assert found(starter.choose) == {game: {"bot": "starter", "share": 1} for game in GAMES}, STALE


def test_a_pasted_copy_is_named_though_its_names_are_changed():
    pasted = {}
    exec(inspect.getsource(tactician).replace("Habits", "Brain").replace("merit", "score"), pasted)
    assert named(pasted["choose"], UNO_GAMES) == dict.fromkeys(UNO_GAMES, "house:tactician")


@pytest.mark.parametrize("strays", STRAYS)
@pytest.mark.parametrize("name", ["house:eager", "house:tactician"])
def test_a_wrapper_that_strays_on_one_move_in_25_is_named(name, strays):
    assert named(straying(name, STRAYS[strays])) == dict.fromkeys(GAMES, name)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "games"), [("house:master", GAMES), ("house:searcher", ["uno"])])
def test_a_straying_wrapper_of_a_bot_that_searches_is_named(name, games):
    assert named(straying(name, STRAYS["by turn.rng"]), games) == dict.fromkeys(games, name), STALE


def test_honest_rule_based_bots_are_not_named():
    """The questions were chosen without these tastes."""
    for number in range(1000, 1040):
        assert found(partial(rule_bots.play, rule_bots.taste(number))) == {}, rule_bots.taste(number)


@pytest.mark.parametrize(("every", "expected"), [(4, {"uno": {"bot": "house:tactician", "share": 1}}), (2, {})])
def test_running_out_of_fuel_counts_neither_way_while_enough_answers_are_left(every, expected):
    asks = count()

    class ShortOfFuel(FunctionRunner):
        def ask(self, turn):
            return super().ask(turn) if next(asks) % every else Answer(mistake=Mistake("out_of_fuel", "", ""))

    assert plays_like(lambda: ShortOfFuel(tactician.choose), ["uno"]) == expected


@pytest.mark.parametrize("answers", [0, 30])
def test_a_bot_that_begins_to_loop_is_asked_only_ten_more_questions(answers):
    asked = []

    class Looping(FunctionRunner):
        def ask(self, turn):
            asked.append(turn)
            return super().ask(turn) if len(asked) <= answers else Answer(mistake=Mistake("out_of_fuel", "", ""))

    assert plays_like(lambda: Looping(tactician.choose), ["uno"]) == {}
    assert len(asked) == answers + 10


@pytest.mark.slow
@pytest.mark.timeout(900)  # it may have the runner to build
def test_a_hosted_wrapper_of_the_master_is_named_though_it_runs_out_of_fuel():
    program = python_program(house_code("master"))
    assert plays_like(lambda: SandboxedSeat(program), ["uno-flip"])["uno-flip"]["bot"] == "house:master"


def test_mistakes_are_like_no_one_and_end_the_questions_early():
    asked = []
    assert found(lambda turn: asked.append(turn) or 1 / 0, ["uno", "a-game-from-a-package"]) == {}
    assert len(asked) < 40
