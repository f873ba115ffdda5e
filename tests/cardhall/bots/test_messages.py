import json

import pytest

from cardhall.bots import house_bots
from cardhall.bots.answers import Answer, Mistake
from cardhall.bots.match import BotMatch, seats_to_ask
from cardhall.bots.messages import MessageReader, message_of, read_answer, write_answer, write_message
from cardhall.bots.runners import FunctionRunner
from cardhall.bots.turn import MAX_NOTE_LENGTH, turn_at
from cardhall.referee import Referee
from cardhall.rules import GAMES

SEED = bytes(range(32))


@pytest.mark.parametrize("slug", GAMES)
def test_a_turn_that_came_as_a_message_is_the_turn_that_the_referee_gives(slug):
    table, sent, readers = (
        BotMatch(GAMES[slug], 2, SEED, {"max_moves": 60}, "m"),
        [0, 0],
        [MessageReader(), MessageReader()],
    )
    table.seats[0].params = {"depth": 3}
    while (seat := table.next_to_ask()) is not None:
        direct = table.turn(seat)
        line = write_message(message_of(direct, sent[seat]))
        turn, sent[seat] = readers[seat].turn(json.loads(line)), len(table.entries)
        for name in ("match", "game", "options", "seat", "number", "view", "legal", "due", "params", "log", "events"):
            assert getattr(turn, name) == getattr(direct, name)
        assert turn.rng.random() == direct.rng.random()
        table.move(seat, house_bots(slug)["house:eager"].choose(turn))
    assert table.referee.over


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("draw\r\n", Answer("draw")),
        ("\n", Answer()),
        ('"draw"', Answer("draw")),
        ('{"action": "draw", "note": "no red"}', Answer("draw", "no red")),
        ('{"action": null, "note": "a\\u0000\\ud800"}', Answer(None, "a??")),
        (
            write_answer(Answer(None, "é\n", Mistake("error", "it broke", "…"))),
            Answer(None, "é\n", Mistake("error", "it broke", "…")),
        ),
    ],
)
def test_an_answer_is_an_action_an_empty_line_or_an_object(line, answer):
    assert read_answer(line) == answer


@pytest.mark.parametrize("line", ["{", '{"action": 3}', '{"action": "draw", "note": []}', '{"a":' * 100_000])
def test_an_answer_that_cannot_be_read_is_an_error(line):
    assert read_answer(line).action is None
    assert 0 < len(read_answer(line).mistake.detail) < 200


def test_a_note_is_bounded_and_outlives_an_exception():
    def choose(turn):
        turn.note("first")
        turn.note("x" * 10_000)
        raise ValueError("oops")

    answer = FunctionRunner(choose).ask(turn_at(Referee.deal(GAMES["flip"], 2, SEED, {})[0], 0, SEED, tuple))
    assert answer.note == ("first\n" + "x" * 10_000)[:MAX_NOTE_LENGTH]
    assert answer.mistake.detail.endswith("ValueError: oops")


def test_the_order_of_asking_depends_on_the_position_alone():
    referee = Referee.deal(GAMES["flip"], 2, SEED, {})[0]
    while len(referee.to_act) < 2:
        referee.move(referee.to_act[0], referee.legal(referee.to_act[0])[0], "player")
    loaded = Referee.load(GAMES["flip"], referee.save())
    assert seats_to_ask(referee, SEED, [0, 1]) == seats_to_ask(loaded, SEED, [1, 0])
    assert sorted(seats_to_ask(referee, SEED, [0, 1], passed=[0, 1])) == [0, 1]
