from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.formats.swiss import SwissFormat
from tournaments.formats.tie_breaks import ranking

quick = settings(derandomize=True, deadline=None, max_examples=30)


def better_seed_wins(seats):
    return [sorted(seats).index(entrant) + 1 for entrant in seats]


def repeats(tables, records):
    return sum(records[one].versus(other).met for table in tables for one, other in combinations(table, 2))


def all_pairings(field):
    if not field:
        yield []
    for other in field[1:]:
        for rest in all_pairings([entrant for entrant in field[1:] if entrant != other]):
            yield [(field[0], other), *rest]


@quick
@given(st.integers(2, 21), st.integers(2, 10), st.integers(1, 2), st.integers(1, 5), st.integers())
def test_everyone_has_one_table_a_round(play_out, entrants, size, legs, rounds, seed):
    setup = SwissFormat(entrants, size, legs, rounds)
    _, stages = play_out(setup, seed)
    assert len(stages) == rounds
    assert sum(len(planned.seats) > 1 for stage, _ in stages for planned in stage) == setup.most_matches()
    for stage, _ in stages:
        tables = [planned.seats for planned in stage if planned.leg == 1]
        assert sorted(entrant for table in tables for entrant in table) == list(range(entrants))
        assert max(map(len, tables)) <= size
        assert max(map(len, tables)) - min(map(len, tables)) <= 1


@quick
@given(st.integers(3, 8), st.integers())
def test_no_pairing_of_the_round_has_fewer_repeats(play_out, entrants, seed):
    for stage, before in play_out(SwissFormat(entrants, rounds=entrants + 1), seed)[1]:
        fewest = min(record.byes for record in before)
        byes = [e for e in range(entrants) if before[e].byes == fewest] if entrants % 2 else [None]
        choices = [pairs for bye in byes for pairs in all_pairings([e for e in range(entrants) if e != bye])]
        assert repeats([planned.seats for planned in stage], before) == min(repeats(c, before) for c in choices)


@quick
@given(st.sampled_from([3, 5, 7, 9]), st.integers(1, 12), st.integers())
def test_no_one_has_a_second_bye_before_everyone_has_had_one(play_out, entrants, rounds, seed):
    byes = [record.byes for record in play_out(SwissFormat(entrants, rounds=rounds), seed)[0]]
    assert sum(byes) == rounds
    assert max(byes) - min(byes) <= 1


def test_the_top_half_meets_the_bottom_half_first_and_the_last_seed_has_the_bye(play_out):
    stage, _ = play_out(SwissFormat(7))[1][0]
    assert [sorted(planned.seats) for planned in stage] == [[0, 3], [1, 4], [2, 5], [6]]


def test_64_entrants_meet_only_their_equals_and_leave_one_unbeaten(play_out):
    records, stages = play_out(SwissFormat(64), ranks=better_seed_wins)
    assert [record.points for record in records].count(6) == 1
    assert all(len(record.against) == 6 for record in records)
    assert all(len({before[e].points for e in planned.seats}) == 1 for stage, before in stages for planned in stage)
    assert all(2 <= record.times_in_seat[0] <= 4 for record in records)


def test_big_tables_avoid_repeats_when_there_is_room(play_out):
    records, _ = play_out(SwissFormat(36, table_size=4, rounds=4))
    assert all(len(record.against) == 12 for record in records)


def test_the_withdrawn_are_not_paired(play_out):
    records, _ = play_out(SwissFormat(6, rounds=3), withdrawn=frozenset({1, 4}))
    assert [record.played for record in records] == [3, 0, 3, 3, 0, 3]


def test_buchholz_sums_the_opponents_points_and_takes_a_bye_as_an_equal(play_out):
    setup = SwissFormat(5, rounds=2)
    records, _ = play_out(setup, ranks=better_seed_wins)
    figures = setup.tie_breaks(records)
    for record, figure in zip(records, figures, strict=True):
        assert figure["buchholz"] == sum(records[e].points for e in record.against) + record.byes * record.points
    order = [(figures[e]["points"], figures[e]["buchholz"]) for e in ranking(figures, records)]
    assert order == sorted(order, reverse=True)
