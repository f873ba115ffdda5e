import json

import pytest

from cardhall.bots import house_bots
from cardhall.bots.messages import Answer, SeatState, message_at, read_answer, write_answer, write_message
from cardhall.bots.order import next_to_ask, seats_to_ask
from cardhall.bots.runners import call_choose
from cardhall.bots.turn import MAX_NOTE_LENGTH, turn_at
from cardhall.referee import Referee
from cardhall.rules import GAMES

SEED = bytes(range(32))


@pytest.mark.parametrize("slug", GAMES)
def test_a_turn_that_came_as_a_message_is_the_turn_that_the_referee_gives(slug):
    referee, dealt = Referee.deal(GAMES[slug], 2, SEED, {"max_moves": 60}, at="2026-01-01T00:00:00Z")
    entries, sent, states = [dealt], [0, 0], [SeatState(), SeatState()]
    while (seat := next_to_ask(referee, SEED, [0, 1])) is not None:
        line = write_message(message_at(referee, seat, SEED, "m", entries[sent[seat] :], {"depth": 3}))
        told = [entry._replace(at=None).told_to(seat) for entry in entries]
        direct = turn_at(referee, seat, SEED, told.copy, None, sent[seat], match="m", params={"depth": 3})
        turn, sent[seat] = states[seat].turn(json.loads(line)), len(entries)
        for name in ("match", "game", "options", "seat", "number", "view", "legal", "due", "params", "log", "events"):
            assert getattr(turn, name) == getattr(direct, name)
        assert turn.rng.random() == direct.rng.random()
        entries.append(referee.move(seat, house_bots(slug)["house:eager"].choose(turn), "player"))
    assert referee.over


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("draw\r\n", Answer("draw")),
        ("\n", Answer()),
        ('"draw"', Answer("draw")),
        ('{"action": "draw", "note": "no red"}', Answer("draw", "no red")),
        ('{"action": null, "note": "a\\u0000\\ud800"}', Answer(None, "a??")),
        (write_answer(Answer(None, "é\n", "broke")), Answer(None, "é\n", "broke")),
    ],
)
def test_an_answer_is_an_action_an_empty_line_or_an_object(line, answer):
    assert read_answer(line) == answer


@pytest.mark.parametrize("line", ["{", '{"action": 3}', '{"action": "draw", "note": []}', '{"a":' * 100_000])
def test_an_answer_that_cannot_be_read_is_an_error(line):
    assert read_answer(line).action is None
    assert 0 < len(read_answer(line).error) < 200


def test_a_note_is_bounded_and_outlives_an_exception():
    def choose(turn):
        turn.note("first")
        turn.note("x" * 10_000)
        raise ValueError("oops")

    answer = call_choose(choose, turn_at(Referee.deal(GAMES["flip"], 2, SEED, {})[0], 0, SEED, tuple))
    assert answer.note == ("first\n" + "x" * 10_000)[:MAX_NOTE_LENGTH]
    assert answer.error.endswith("ValueError: oops")


def test_the_order_of_asking_depends_on_the_position_alone():
    referee = Referee.deal(GAMES["flip"], 2, SEED, {})[0]
    while len(referee.to_act) < 2:
        referee.move(referee.to_act[0], referee.legal(referee.to_act[0])[0], "player")
    loaded = Referee.load(GAMES["flip"], referee.save())
    assert seats_to_ask(referee, SEED, [0, 1]) == seats_to_ask(loaded, SEED, [1, 0])
    assert sorted(seats_to_ask(referee, SEED, [0, 1], passed=[0, 1])) == [0, 1]
