import multiprocessing
from collections import Counter

import pytest

from cardhall.bots.fuel import FuelUse
from cardhall.local.arena import Played, play_series
from cardhall.local.results import SeriesResults
from cardhall.local.series import Series


def series(*sources, seats=2, seed="s"):
    return Series("uno-flip", {"target_score": 1}, sources, seats, seed)


def outcomes(series, matches, jobs):
    return [(played.ranks, played.moves) for played in play_series(series, matches, jobs)]


@pytest.mark.slow
def test_a_seed_gives_the_same_matches_on_any_number_of_cores(tmp_path):
    bot = tmp_path / "dice.py"
    bot.write_text("import random\ndef choose(turn):\n    return random.choice(turn.legal)")
    same = series(str(bot), "house:eager")
    alone = outcomes(same, 30, jobs=1)
    assert outcomes(same, 30, jobs=2) == alone
    assert outcomes(series(str(bot), "house:eager", seed="t"), 30, jobs=1) != alone


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (3, 3), (4, 2), (4, 3)])
def test_every_bot_gets_every_seat_equally_often(bots, seats):
    lineup = series(*"abcd"[:bots], seats=seats).lineup
    taken = Counter(place for index in range(36) for place in enumerate(lineup(index)))
    assert len(taken) == bots * seats
    assert len(set(taken.values())) == 1


def test_neighbours_change_at_a_table_of_three():
    lineups = [series(*"abc", seats=3).lineup(index) for index in range(30)]
    assert {lineup[(lineup.index(0) + 1) % 3] for lineup in lineups} == {1, 2}


def test_bots_of_one_name_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").write_text("def choose(turn): ...")
    names = series("old/bot.py", "new/bot.py", "house:eager", "house:eager").names
    assert names == ["old/bot.py", "new/bot.py", "house:eager #1", "house:eager #2"]


@pytest.mark.slow
def test_a_bot_that_kills_its_process_is_named_and_forfeits(tmp_path):
    bot = tmp_path / "crash.py"
    bot.write_text("import os\ndef choose(turn):\n    os._exit(1)")
    before = set(multiprocessing.active_children())
    for played in play_series(series(str(bot), "house:eager"), 2, jobs=2):
        assert played.ranks[played.lineup.index(0)] == 2
        assert [(one.bot, one.mistake.summary) for one in played.mistakes] == [
            ("crash", "its process ended with status 1")
        ] * 3
    assert set(multiprocessing.active_children()) <= before


def test_a_shared_first_place_splits_the_point():
    results = SeriesResults(["a", "b", "c"])
    for lineup, ranks in (([0, 1, 2], [1, 1, 3]), ([2, 0, 1], [2, 1, 3])):
        results.add(Played(lineup, ranks, [5, 5, 5], [0, 0, 0], [0, 0, 0], [], [FuelUse()] * 3))
    assert [record.counts for record in results.records] == [(1, 1, 0), (0, 1, 1), (0, 0, 2)]
    assert [record.win_rate for record in results.records] == [0.75, 0.25, 0]
    assert results.moves == 30
