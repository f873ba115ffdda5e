from collections import Counter
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.formats import Record
from tournaments.formats.records import count_match
from tournaments.formats.round_robin import RoundRobinFormat
from tournaments.formats.tie_breaks import ranking

quick = settings(derandomize=True, deadline=None, max_examples=40)


@quick
@given(st.integers(2, 10), st.integers(2, 10), st.integers(1, 3))
def test_every_table_plays_its_matches_exactly(play_out, entrants, size, legs):
    setup = RoundRobinFormat(entrants, size, legs)
    _, [(stage, _)] = play_out(setup)
    tables = Counter(tuple(sorted(planned.seats)) for planned in stage)
    assert tables == dict.fromkeys(combinations(range(entrants), min(size, entrants)), legs)
    assert len(stage) == setup.most_matches()


@quick
@given(st.integers(2, 24), st.integers(1, 4))
def test_pairs_play_once_a_round_and_share_the_first_seat(play_out, entrants, legs):
    records, [(stage, _)] = play_out(RoundRobinFormat(entrants, 2, legs))
    assert set(Counter((planned.round, entrant) for planned in stage for entrant in planned.seats).values()) == {1}
    for record in records:
        assert abs(2 * record.times_in_seat[0] - record.played) == record.played % 2


@quick
@given(st.integers(3, 9), st.integers(3, 6))
def test_seats_at_a_table_are_near_even_after_one_leg_and_even_after_a_full_turn(play_out, entrants, size):
    size = min(size, entrants)
    for record in play_out(RoundRobinFormat(entrants, size, 1))[0]:
        times = (record.times_in_seat + [0] * size)[:size]
        assert max(times) - min(times) <= 3
    for record in play_out(RoundRobinFormat(entrants, size, size))[0]:
        assert record.times_in_seat == [record.played // size] * size


def test_the_winner_of_their_match_leads_a_tie():
    records = [Record() for _ in range(4)]
    for winner, loser in [(1, 0), (0, 2), (0, 3), (1, 2), (3, 1), (2, 3)]:
        count_match(records, (winner, loser), (1, 2))
    assert ranking(RoundRobinFormat(4).tie_breaks(records), records) == [1, 0, 2, 3]
