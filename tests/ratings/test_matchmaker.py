import random
from collections import Counter
from statistics import fmean

import pytest

from benchmarks.house_bots import play
from benchmarks.matchmaking import by_matchmaker, by_round_robin
from cardhall.rules import GAMES
from cardhall.stats import Estimate, expected_score
from ratings import matchmaker, scale
from ratings.matchmaker import Contender


def known(value, margin=0, matches=200, **more):
    """All of its doubt comes from its own matches."""
    information = (1.96 / margin) ** 2 if margin else 0
    return Contender(Estimate(value, value - margin, value + margin), matches, **{"information": information, **more})


def favourite(contender, **candidates):
    rng = random.Random(0)
    return Counter(matchmaker.choose_opponent(contender, candidates, rng) for _ in range(100)).most_common(1)[0][0]


def test_the_opponent_is_near_well_known_and_cheap():
    bot = known(1800, 150)
    assert favourite(bot, weak=known(1400), near=known(1780, 50), strong=known(2300)) == "near"
    assert favourite(bot, new=Contender.unknown(1800), placed=known(1900, 50)) == "placed"
    assert favourite(bot, slow=known(1800, seconds=50), quick=known(2000)) == "quick"


def test_neighbours_who_have_met_only_each_other_are_sent_to_an_anchor():
    twin = known(1800, 150, information=1)
    assert favourite(twin, twin=twin, anchor=known(1500)) == "anchor"


@pytest.mark.parametrize(
    ("contender", "placed"),
    [
        (known(1600, 59), True),
        (known(1600, 70), False),
        (known(1600, 70, matches=600), True),
        (known(300, 700), True),
        (known(300, 700, matches=20), False),
        (known(1500, matches=20), False),
        (known(1900, 200, matches=20, slow=True), True),
        (known(1600, 200, matches=20, slow=True), False),
        (known(1600, 200, matches=60, slow=True, seconds=2), False),
        (known(1600, 70, matches=150, slow=True), True),
    ],
)
def test_placement_ends_at_the_target_or_when_more_matches_would_be_wasted(contender, placed):
    assert matchmaker.is_placed(contender, [known(1500), contender]) is placed


@pytest.mark.parametrize(("matches", "seconds", "placed"), [(60, 1, False), (60, 2, True), (10, 20, False)])
def test_two_searching_bots_are_told_apart_only_while_that_is_cheap(matches, seconds, placed):
    contender = known(1900, 200, matches=matches, slow=True, seconds=seconds)
    assert matchmaker.is_placed(contender, [known(1500), known(1950, 200, slow=True), contender]) is placed


@pytest.mark.slow
def test_sixty_bots_are_placed_in_half_a_round_robins_matches_and_the_intervals_hold():
    fields = [by_matchmaker(60, seed) for seed in range(10)]
    assert max(field.widest_margin() for field in fields) <= 60
    assert fmean(field.matches for field in fields) < by_round_robin(60, 0).matches / 2
    assert fmean(hit for field in fields for hit in field.coverage()) == pytest.approx(0.95, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("game", [game for game in GAMES if len(scale.anchors(game)) > 1])
def test_the_tactician_still_wins_as_often_as_its_fixed_strength_says(game):
    anchors, matches = scale.anchors(game), 1200
    expected = matches * expected_score(anchors["house:eager"] - anchors["house:tactician"])
    lost = sum(1 - play(game, "house:tactician", "house:eager", number) for number in range(matches))
    assert lost == pytest.approx(expected, abs=3 * expected**0.5)
