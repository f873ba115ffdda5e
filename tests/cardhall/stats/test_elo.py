import pytest

from cardhall.stats.elo import elo_changes, expected_score


def test_400_elo_is_ten_to_one():
    assert expected_score(400) == pytest.approx(10 / 11)
    assert expected_score(-400) == pytest.approx(1 / 11)
    assert (expected_score(1e9), expected_score(-1e9)) == (1, 0)


def test_each_seat_moves_by_its_own_k():
    assert elo_changes([1900, 1500], [2, 1], [11, 22]) == pytest.approx([-10, 20])


def test_a_table_shares_k_over_the_opponents_and_a_tie_is_half():
    assert elo_changes([1500] * 4, [1, 2, 2, 4], [30] * 4) == pytest.approx([15, 0, 0, -15])


def test_one_seat_is_no_match():
    with pytest.raises(ValueError, match="two or more seats"):
        elo_changes([1500], [1], [32])
