import json

import pytest

from cardhall.referee import Referee
from cardhall.rules import OPEN, IllegalAction, MatchOver, Result, get_game
from tests.cardhall.rules.positions import power_grab

UNO_FLIP = get_game("uno-flip")


def deal(seats=2, game=UNO_FLIP, **options):
    return Referee.deal(game, seats, bytes(32), options)


def move_by_default(referee):
    seat = referee.to_act[0]
    return referee.move(seat, referee.game.default_action(seat), "clock")


def test_entries_count_from_the_deal_and_turns_count_by_seat():
    referee, start = deal()
    first = referee.to_act[0]
    entries = [start, *(move_by_default(referee) for _ in range(3))]
    assert [(entry.seq, entry.kind, entry.seat, entry.turn) for entry in entries] == [
        (1, "start", None, None),
        (2, "move", first, 0),
        (3, "move", first, 1),
        (4, "move", 1 - first, 0),
    ]


def test_a_refused_move_is_not_counted():
    referee, _ = deal()
    before = referee.save()
    with pytest.raises(IllegalAction):
        referee.move(referee.to_act[0], "keep", "player")
    assert referee.save() == before


def test_an_entry_hides_the_kept_card_until_the_match_is_over():
    game = power_grab("red-4-bang blue-2 green-9", "red-1", towers={"u": 0, "n": 0, "o": 0})
    referee = Referee(game, 1, [0, 0], [])
    referee.move(0, "play red-4-bang", "player")
    entry = referee.move(0, "keep blue-2 uno", "player")
    for viewer in (1, None):
        assert entry.told_to(viewer)["action"] == "keep uno"
        assert "blue-2" not in json.dumps(entry.told_to(viewer))
    assert entry.told_to(0) == entry.told_to(OPEN)
    assert entry.told_to(0)["action"] == "keep blue-2 uno"


@pytest.mark.parametrize(("kind", "ending"), [("resign", "resigned"), ("forfeit", "forfeit")])
def test_leaving_a_match_of_two_loses_it_even_when_ahead(kind, ending):
    referee, _ = deal()
    referee.game.scores = [300, 0]
    assert referee.leave(0, kind, "player").kind == kind
    assert referee.result == Result([2, 1], [300, 0], ending)
    assert (referee.over, referee.to_act, referee.legal(0), referee.legal(1)) == (True, [], [], [])
    with pytest.raises(MatchOver):
        referee.move(1, "draw", "player")
    with pytest.raises(MatchOver):
        referee.leave(1, kind, "player")


def test_a_bigger_table_plays_on_and_the_first_to_leave_ranks_last():
    referee, _ = deal(4, max_moves=1)
    referee.game.scores = [90, 80, 10, 20]
    referee.leave(0, "resign", "player")
    referee.leave(1, "forfeit", "clock")
    assert referee.result is None
    move_by_default(referee)
    assert referee.result == Result([4, 3, 2, 1], [90, 80, 10, 20], "move_limit")


def test_a_seat_leaves_only_once():
    referee, _ = deal(3)
    referee.leave(0, "resign", "player")
    with pytest.raises(ValueError, match="left already"):
        referee.leave(0, "resign", "player")


def test_a_saved_or_copied_referee_goes_on_alone():
    referee, _ = deal(3)
    referee.leave(2, "resign", "player")
    twins = [Referee.load(UNO_FLIP, json.loads(json.dumps(referee.save()))), referee.copy()]
    entry = move_by_default(referee)
    for twin in twins:
        assert move_by_default(twin) == entry
        assert twin.save() == referee.save()
