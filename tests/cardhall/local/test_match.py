import pytest

from cardhall.local.loading import Bot, house_choose
from cardhall.local.match import LocalMatch
from cardhall.match_json import Match, Seat, You
from cardhall.rules import GAMES

EAGER = house_choose("house:eager")


def play(slug, *chooses, seed=0, **options):
    match = LocalMatch("1", GAMES[slug], ["a", "b", "c"][: len(chooses)], bytes([seed]) * 32, options)
    match.play_out([Bot("bot", choose) for choose in chooses], pytest.fail)
    return match


def never_calls(turn):
    plays = [action for action in turn.legal if action.startswith("play") and not action.endswith("uno")]
    return (plays or [action for action in turn.legal if action not in ("uno", "catch")])[0] if turn.due else None


def test_a_seat_that_is_not_due_is_asked_first_and_once_for_each_position():
    offers = []

    def forgetful(turn):
        if not turn.due:
            offers.append((turn.seat, len(turn.log)))
        return never_calls(turn)

    def catcher(turn):
        return "catch" if not turn.due and "catch" in turn.legal else never_calls(turn)

    match = play("uno-flip", forgetful, forgetful, catcher, max_moves=600)
    assert offers
    assert len(offers) == len(set(offers))
    assert any(entry.action == "catch" and entry.seat == 2 for entry in match.entries)


def test_a_bot_gets_each_event_once_with_only_its_own_secrets():
    heard = []

    def listener(turn):
        heard.extend(turn.events)
        assert heard == [event for entry in turn.log for event in entry["events"]]
        return EAGER(turn)

    play("uno-flip", listener, EAGER, target_score=1)
    shown = {(event["seat"], event["faces"] is not None) for event in heard if event["type"] in ("dealt", "drew")}
    assert shown == {(0, True), (1, False)}


def test_notes_last_for_one_seat_in_one_match():
    def counter(turn):
        assert turn.notes.setdefault("moves", 0) == turn.number
        turn.notes["moves"] += 1
        return turn.legal[0]

    for _ in range(2):
        assert play("flip", counter, counter, max_moves=20).referee.seq == 21


def test_neither_seat_is_favoured_in_live_flip():
    firsts = []
    for seed in range(200):
        match = LocalMatch("1", GAMES["flip"], ["a", "b"], bytes([seed]) * 32, {"pace": "live"})
        if match.referee.to_act == [0, 1]:
            firsts.append(match.next_to_ask([0, 1]))
    assert 0.35 < sum(firsts) / len(firsts) < 0.65


def test_a_local_match_has_every_field_of_a_servers_and_keeps_its_secrets_until_the_end():
    match = LocalMatch("1", GAMES["uno"], ["a", "b", "c"], bytes(32), {})
    match.resign(0)
    told = match.describe(0)
    assert set(told) == set(Match.__annotations__)
    assert set(told["seats"][0]) == set(Seat.__annotations__) - {"hosted", "text"}
    assert set(told["you"]) == set(You.__annotations__) - {"text"}
    assert (told["seed"], told["view"]["hand"], told["seats"][0]["left"]) == (None, None, "resign")
    assert match.describe(1)["view"]["hand"]
    match.resign(1)
    assert match.describe(0)["seed"] == bytes(32).hex()
