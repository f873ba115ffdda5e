import random
from collections import Counter

import pytest

from cardhall.gauntlet import Gauntlet, default_matches, ranks, read_seed, too_close
from cardhall.stats.shares import matches_for_margin, share_margin

SEED = "ab" * 32


def fixtures(gauntlet):
    return [gauntlet.fixture(index) for index in range(len(gauntlet))]


def simulated(gauntlet, chances, rng, mirrored=0.0):
    """A mark for a bot with these chances. In a mirrored pair, the deal decides both matches and the bot takes one."""
    points = {}
    for index in range(0, len(gauntlet), 2):
        chance, level = chances[gauntlet.fixture(index).opponent], rng.random() < mirrored
        points[index], points[index + 1] = (1, 0) if level else (rng.random() < chance, rng.random() < chance)
    return gauntlet.mark(points)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_each_deal_is_played_from_every_seat_against_every_opponent(seats):
    played = fixtures(Gauntlet(SEED, 3, 12, seats))
    assert len({(each.seed, each.opponent, each.seat) for each in played}) == len(played) == 36
    assert set(Counter(each.seed for each in played).values()) == {3 * seats}


def test_the_deals_depend_on_the_seed_alone_and_never_change():
    def deals(*arguments):
        return list(dict.fromkeys(each.seed for each in fixtures(Gauntlet(*arguments))))

    assert deals(SEED, 1, 4) == deals(SEED, 5, 8)[:2]
    assert set(deals(SEED, 1, 4)).isdisjoint(deals("cd" * 32, 1, 4))
    assert deals(SEED, 1, 2)[0].hex()[:16] == "8e3f24f539d31528"


def test_bad_terms_are_refused_in_words():
    with pytest.raises(ValueError, match="multiple of 3, such as 12, not 10"):
        Gauntlet(SEED, 1, 10, 3)
    with pytest.raises(ValueError, match="64 hex digits"):
        read_seed("1")
    assert read_seed(f" {SEED.upper()}\n") == SEED


@pytest.mark.parametrize("seats", range(2, 11))
def test_the_default_is_whole_deals_and_at_most_400_matches(seats):
    assert 300 <= len(Gauntlet(SEED, 5, default_matches(5, seats), seats)) <= 400


def test_a_match_is_worth_one_point_shared_over_the_other_seats():
    second_seat = Gauntlet(SEED, 1, 4, 4).fixture(1)
    assert [second_seat.points(each) for each in ([2, 1, 3, 4], [1, 2, 2, 4], [1, 4, 2, 3])] == [1, 0.5, 0]


def test_a_mark_adds_up_by_opponent_even_when_half_played():
    mark = Gauntlet(SEED, 2, 4).mark({0: 1, 1: 0.5, 2: 0, 3: 0, 4: 1})
    assert [(each.played, each.points) for each in (mark.total, *mark.against)] == [(5, 2.5), (3, 2.5), (2, 0)]
    assert mark.total.share.low < mark.total.share.value == 0.5 < mark.total.share.high
    assert Gauntlet(SEED, 2, 4).mark({}).total.share == (0, 0, 1)


def test_equal_points_share_a_rank_however_they_were_made_up():
    gauntlet = Gauntlet(SEED, 1, 8, 4)
    results = [[1 / 6] * 6, [1, 1], [1], [0]]
    assert ranks([gauntlet.mark(dict(enumerate(each))) for each in results]) == [2, 1, 2, 4]


@pytest.mark.parametrize(
    ("matches", "chances", "mirrored"),
    [(40, (0.9, 0.4), 0), (6, (0.6, 0.5), 0), (40, (0.99, 0.97), 0), (60, (0.9,), 0.9)],
)
def test_intervals_hold_the_true_share_and_equal_bots_are_seldom_told_apart(matches, chances, mirrored):
    gauntlet, rng = Gauntlet(SEED, len(chances), matches), random.Random(1)
    truth = mirrored / 2 + (1 - mirrored) * sum(chances) / len(chances)
    marks = [simulated(gauntlet, chances, rng, mirrored) for _ in range(400)]
    assert sum(mark.total.share.low <= truth <= mark.total.share.high for mark in marks) / 400 >= 0.93
    assert sum(too_close(marks[at : at + 2]) == [[1], [0]] for at in range(399)) / 399 >= 0.93


def test_a_real_gap_is_seen_and_the_promised_precision_is_met():
    gauntlet, rng = Gauntlet(SEED, 5, 80), random.Random(2)
    strong, weak = simulated(gauntlet, [0.8, 0.5, 0.7, 0.7, 0.6], rng), simulated(gauntlet, [0.5] * 5, rng)
    assert too_close([strong, weak, weak]) == [[], [2], [1]]
    assert [score.clearly_beaten for score in strong.against[:2]] == [True, False]
    assert (weak.total.share.high - weak.total.share.low) / 2 == pytest.approx(share_margin(400), rel=0.25)
    assert share_margin(matches_for_margin(0.05)) <= 0.05 < share_margin(matches_for_margin(0.05) - 1)
