import pytest

from common import limits
from tests.support.clients import problem


def play(client, **body):
    return client.ok("POST", "/play", body)


def move(match, action="draw"):
    return {"match": match["id"], "turn": match["you"]["turn"], "action": action}


def ids(matches):
    return [match["id"] for match in matches]


@pytest.fixture
def bot(ada):
    return ada.new_bot("zed")


def test_turns_come_nearest_deadline_first_and_reading_consumes_nothing(bot, time):
    slow, endless, quick = (
        bot.new_match("me", "house:eager", clock=clock) for clock in ({"move_seconds": 90}, None, {"move_seconds": 5})
    )
    assert ids(play(bot)["turns"]) == ids(play(bot)["turns"]) == ids([quick, slow, endless])
    assert ids(play(bot, limit=1)["turns"]) == ids([quick])


def test_each_move_stands_or_fails_alone(bot, bob):
    good, bad = (bot.new_match("me", "house:eager", seed="01" * 32) for _ in range(2))
    foreign = bob.new_match("me", "house:eager")
    moves = [
        move(bad, "dance"),
        move(good),
        move(good),
        move(good, "pass"),
        move(foreign),
        {**move(good), "match": "x"},
    ]
    reply = play(bot, moves=moves, wait=30)
    codes = [result.get("code", result["ok"]) for result in reply["results"]]
    assert codes == ["illegal_action", True, True, "stale_turn", "forbidden", "not_found"]
    assert reply["results"][0]["legal"] == bad["you"]["legal"]
    assert [bot.match(match)["you"]["turn"] for match in (good, bad)] == [1, 0]


def test_a_seen_match_comes_back_only_with_news_and_its_log(bot):
    match = bot.new_match("me", "house:eager", seed="01" * 32)
    seen = {match["id"]: match["seq"]}
    assert "log" not in play(bot)["turns"][0]
    assert play(bot, seen={match["id"]: 0})["turns"][0]["log"] == bot.log(match)
    assert play(bot, seen=seen)["turns"] == []
    assert play(bot, seen=seen, moves=[move(match)])["turns"][0]["log"] == bot.log(match, after=match["seq"])


def test_a_seen_match_is_in_ended_once_it_is_over(duel, ada, bob, api):
    bob.ok("POST", f"/matches/{duel.id}/resign")
    assert play(ada) == {"results": [], "turns": [], "ended": []}
    (ended,) = play(ada, seen={duel.id: 1, "unknown": 3})["ended"]
    assert (ended["result"]["ending"], [entry["kind"] for entry in ended["log"]]) == ("resigned", ["resign"])
    assert play(api.sign_up("cyd"), seen={duel.id: 0})["ended"] == []


def test_a_call_advances_the_opponents_clock(time, duel):
    waiting = duel.other
    assert play(waiting)["turns"] == []
    for seconds in (180, 60):
        time.passes(seconds)
        turns = play(waiting)["turns"]
    assert ids(turns) == [duel.id]


def test_long_logs_are_spread_over_several_replies(bot, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_LOG_ENTRIES", 1)
    seen = {bot.new_match("me", "house:eager")["id"]: 0 for _ in range(2)}
    (first,) = play(bot, seen=seen)["turns"]
    (second,) = play(bot, seen={**seen, first["id"]: first["seq"]})["turns"]
    assert {first["id"], second["id"]} == set(seen)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"moves": {}}, "moves"),
        ({"moves": ["draw"]}, "moves.0"),
        ({"moves": [{"match": "a", "turn": True, "action": "draw"}]}, "moves.0.turn"),
        ({"moves": [{"match": "a", "turn": 10**12, "action": "draw"}]}, "moves.0.turn"),
        ({"moves": [{"match": "a", "turn": 0}]}, "moves.0.action"),
        ({"moves": [{"match": "a", "turn": 0, "action": "draw", "card": 1}]}, "moves.0.card"),
        ({"seen": []}, "seen"),
        ({"seen": {"a": -1}}, "seen.a"),
        ({"wait": -1}, "wait"),
    ],
)
def test_a_malformed_call_names_its_field(bot, body, field):
    assert list(problem(bot.post("/play", json=body), 400, "invalid")["errors"]) == [field]


def test_a_batch_has_a_stated_size(bot):
    moves = [{"match": "a", "turn": 0, "action": "draw"}] * (limits.BATCH_MOVES + 1)
    assert str(limits.BATCH_MOVES) in problem(bot.post("/play", json={"moves": moves}), 413, "too_large")["detail"]
    seen = dict.fromkeys(map(str, range(limits.BATCH_SEEN + 1)), 0)
    assert str(limits.BATCH_SEEN) in problem(bot.post("/play", json={"seen": seen}), 413, "too_large")["detail"]


def test_too_many_waiters_are_refused_but_their_moves_are_answered(duel, monkeypatch):
    monkeypatch.setattr(limits, "WAITERS_PER_KEY", 0)
    mover = duel.mover
    problem(duel.other.post("/play", json={"wait": 5}), 429, "rate_limited")
    drawn = duel.step("draw")
    assert play(mover, moves=[move(drawn, "pass")], wait=30)["results"][0]["ok"]
