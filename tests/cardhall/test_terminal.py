import io

import pytest
from rich.console import Console

from cardhall.errors import KitError
from cardhall.local.loading import load_bot
from cardhall.local.match import LocalMatch
from cardhall.rules import GAMES
from cardhall.rules.words import words_of
from cardhall.terminal.commands import read_move
from cardhall.terminal.position import TerminalNarrator, position

UNO = ["catch", "draw", "play red-5", "play red-5 uno", "play wild blue", "play wild red"]
FLIP = ["flip", "play 10s 1", "play 7h 0", "play 7h 1"]


def offering(legal, game="uno-flip", **options):
    return {"game": game, "options": options, "you": {"legal": legal}}


@pytest.mark.parametrize(
    ("typed", "match", "action"),
    [
        ("1", offering(UNO), "draw"),
        ("2 uno", offering(UNO), "play red-5 uno"),
        ("d", offering(UNO), "draw"),
        ("red 5", offering(UNO), "play red-5"),
        ("red-5 uno!", offering(UNO), "play red-5 uno"),
        ("wild b", offering(UNO), "play wild blue"),
        ("catch", offering(UNO), "catch"),
        ("teal", offering(["color pink", "color teal"]), "color teal"),
        ("7h", offering(FLIP, "flip", pace="live"), "play 7h 0"),
        ("7♥ 1", offering(FLIP, "flip", pace="live"), "play 7h 1"),
        ("10", offering(FLIP, "flip", pace="live"), "play 10s 1"),
        ("1", offering(FLIP, "flip", pace="beats"), "flip"),
    ],
)
def test_a_move_is_read_as_people_type_it(typed, match, action):
    assert read_move(typed, match) == action


@pytest.mark.parametrize(
    ("typed", "match", "said"),
    [
        ("wild", offering(UNO), "Which one. play wild blue, play wild red"),
        ("green 5", offering(UNO), "can't play `green 5`"),
        ("7", offering(FLIP, "flip", pace="beats"), "can't play `7`"),
        ("1", offering([]), "isn't your turn"),
    ],
)
def test_a_doubtful_move_is_never_guessed(typed, match, said):
    with pytest.raises(KitError, match=said):
        read_move(typed, match)


def test_a_card_has_its_colour_and_its_name():
    uno, flip = words_of(GAMES["uno-flip"]), words_of(GAMES["flip"])
    shown = [*map(uno.card, ("red-5", "teal-flip", "wild-draw-two")), *map(flip.card, ("10h", "qs"))]
    assert [text.strip() for text, _ in shown] == ["red-5", "teal-flip", "wild-draw-two", "10♥", "Q♠"]
    assert len({style for _, style in shown}) == len(shown)


@pytest.mark.parametrize("game", GAMES.values())
def test_every_position_of_a_match_is_drawn_and_a_name_stays_text(game):
    seats, bot = range(min(3, game.max_seats)), load_bot("house:eager")
    match = LocalMatch("1", game, ["[bold]\x1b[2Jada", "bob", "cy"][: len(seats)], bytes(32), {"max_moves": 40})
    screen = Console(file=io.StringIO(), width=200)
    while (seat := match.next_to_ask(seats)) is not None:
        screen.print(position(match.describe(0)))
        match.ask_seat(seat, bot, pytest.fail)
    narrator = TerminalNarrator(game, match.players)
    screen.print(*(line for entry in match.log_told_to(0) for line in narrator.lines(entry)))
    drawn = screen.file.getvalue()
    assert drawn.count(r"[bold]\x1b[2Jada") >= 40
    assert "\x1b" not in drawn
