import runpy
from pathlib import Path

import pytest

from cardhall.local.arena import play_series
from cardhall.local.loading import Bot, load_bot
from cardhall.local.match import LocalMatch
from cardhall.local.results import SeriesResults
from cardhall.local.series import Series
from cardhall.rules import GAMES

COUNTER = str(Path(__file__).parents[2] / "examples" / "counter.py")


@pytest.mark.slow
def test_it_beats_house_eager_with_no_mistakes():
    series = Series("uno-flip", {}, [COUNTER, "house:eager"], 2, "1")
    results = SeriesResults(["counter", "house:eager"])
    for played in play_series(series, 50, jobs=1):
        results.add(played)
    record = results.records[0].describe()
    assert record["mistakes"] == 0
    assert record["interval"][0] > 0.5


@pytest.mark.parametrize(
    ("slug", "counted", "true_count"),
    [
        ("flip", "in_decks", lambda view: sum(view["deck_counts"])),
        ("uno-flip", "discarded", lambda view: view["discard_count"]),
        ("uno-power-grab", "discarded", lambda view: view["discard_count"]),
    ],
)
def test_its_count_agrees_with_the_table_at_every_turn(slug, counted, true_count):
    bot, checked = runpy.run_path(COUNTER)["choose"], []

    def choose(turn):
        action = bot(turn)
        count = turn.notes[counted]
        checked.append(count.total() == true_count(turn.view) and min(count.values()) >= 0)
        return action

    for seed in range(3):
        match = LocalMatch("1", GAMES[slug], ["a", "b"], bytes([seed]) * 32, GAMES[slug].rated_options)
        match.play_out([Bot("a", choose), load_bot("house:eager")], pytest.fail)
    assert set(checked) == {True}
