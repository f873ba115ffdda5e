import threading

import pytest

from cardhall.online.bot_session import MAX_SEEN


def told(seq, turn=0, legal=("draw", "play red-5"), top="red-7", after=0, name="m", **more):
    entries = [{"seq": n, "kind": "move", "seat": 1, "by": "player", "events": [n]} for n in range(after + 1, seq + 1)]
    match = {
        "id": name,
        "game": "uno-flip",
        "options": {},
        "seats": [{"player": "ada"}, {"player": "bob"}],
        "seq": seq,
        "to_act": [0],
        "view": {"top": top},
        "you": {"seat": 0, "turn": turn, "legal": list(legal), "time_left_ms": 9000},
        "result": None,
        "log": entries,
    }
    return match | more


def receive(session, *turns, settle=True, **reply):
    with session.changed:
        session.receive({"turns": turns, **reply})
        assert not settle or session.changed.wait_for(lambda: not session.thinking, 10)
        return [(move["turn"], move["action"]) for move in session.take_moves()]


@pytest.fixture
def turns():
    return []


@pytest.fixture
def session(session_for, turns):
    return session_for(lambda turn: turns.append(turn) or turn.legal[-1])


def test_a_match_told_without_its_log_is_asked_for_again_from_the_start(session, turns):
    assert receive(session, told(5, log=None)) == []
    assert session.seen() == {"m": 0}
    assert receive(session, told(5)) == [(0, "play red-5")]
    assert (turns[0].events, session.seen()) == ([1, 2, 3, 4, 5], {"m": 5})
    assert 0 < turns[0].time_left <= 9


def test_overlapping_logs_give_each_event_once(session, turns):
    receive(session, told(2))
    receive(session, told(4, turn=1, after=1))
    assert [turn.events for turn in turns] == [[1, 2], [3, 4]]
    assert [entry["seq"] for entry in turns[1].log] == [1, 2, 3, 4]


def test_a_position_told_by_two_calls_is_answered_once(session):
    assert receive(session, told(2)) == [(0, "play red-5")]
    assert receive(session, told(2)) == []


def test_the_other_seats_choice_in_a_beat_needs_no_new_thought(session, turns):
    assert receive(session, told(2)) == receive(session, told(3, after=2)) == [(0, "play red-5")]
    assert len(turns) == 1


def test_when_an_older_call_fails_it_is_the_latest_move_that_is_sent_again(session):
    receive(session, told(2))
    receive(session, told(4, turn=1))
    with session.changed:
        session.send_again(["m", "gone"])
    assert receive(session) == [(1, "play red-5")]


def test_news_that_comes_late_is_ignored(session):
    receive(session, told(4, turn=1))
    assert receive(session, told(2)) == []
    receive(session, ended=[told(5)])
    assert receive(session, told(4, turn=1), ended=[told(5)]) == []
    assert (session.seen(), session.ended) == ({}, 1)


def test_a_move_that_lost_a_race_is_chosen_again(session):
    receive(session, told(2))
    failed = {"match": "m", "ok": False, "code": "illegal_action"}
    assert receive(session, told(3, legal=["draw"], after=2), results=[failed]) == [(0, "draw")]


@pytest.mark.parametrize(
    ("now", "expected", "thoughts"),
    [
        (told(3, top="red-1"), (0, "play red-5"), 1),
        (told(3, legal=["draw"]), (0, "draw"), 2),
        (told(3, turn=1), (1, "play red-5"), 2),
    ],
)
def test_a_slow_answer_stands_only_if_it_still_fits(session_for, turns, now, expected, thoughts):
    began, go_on = threading.Event(), threading.Event()
    session = session_for(lambda turn: turns.append(turn) or began.set() or (go_on.wait(10) and turn.legal[-1]))
    receive(session, told(2), settle=False)
    assert began.wait(10)
    receive(session, now, settle=False)
    go_on.set()
    assert receive(session) == [expected]
    assert len(turns) == thoughts


def test_letting_a_turn_go_sends_nothing_and_marks_it_seen(session_for):
    session = session_for(lambda turn: "catch" if turn.due else None)
    assert receive(session, told(2, legal=["catch"], to_act=[1])) == []
    assert session.seen() == {"m": 2}


def test_a_timeout_is_told_once(session, kit_log):
    late = {"seq": 1, "kind": "move", "seat": 0, "by": "clock", "action": "draw", "events": []}
    for _ in range(2):
        receive(session, told(1, log=[late]))
    assert kit_log.text.count("Out of time in match m: the clock played `draw`") == 1


def test_seen_keeps_to_its_limit_and_favours_the_matches_last_told(session):
    receive(session, *(told(1, name=str(number), log=None) for number in range(MAX_SEEN + 1)))
    assert "0" not in session.seen()
    receive(session, told(1, name="0", log=None))
    assert "0" in session.seen()
    assert len(session.seen()) == MAX_SEEN


def test_a_bot_that_is_slower_than_a_clock_is_warned_once(session, kit_log):
    for name, seconds in (("roomy", 600), ("tight", 1e-9), ("also-tight", 1e-9)):
        receive(session, told(1, name=name, clock={"move_seconds": seconds, "bank_seconds": 20}))
    (warning,) = [record.message for record in kit_log.records if record.levelname == "WARNING"]
    assert "match tight allows 1e-09 s" in warning
