from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.formats import Plan, knockout
from tournaments.formats.tie_breaks import ranking

quick = settings(derandomize=True, deadline=None, max_examples=40)


def better_seed_wins(seats):
    return [1, 2] if seats[0] < seats[1] else [2, 1]


@quick
@given(st.integers(2, 33), st.integers(1, 6), st.integers())
def test_everyone_but_the_champion_loses_exactly_one_series(play_out, entrants, best_of, seed):
    plan = Plan(entrants, matches_per_pairing=best_of)
    records, _ = play_out("knockout", plan, seed)
    rounds = knockout.bracket(plan, records)
    losers = [side for places in rounds for s in places for side in s.sides if side not in (None, s.winner)]
    assert sorted([*losers, rounds[-1][0].winner]) == list(range(entrants))
    assert ranking(knockout.tie_breaks(plan, records))[:2] == [rounds[-1][0].winner, losers[-1]]


@quick
@given(st.integers(2, 33))
def test_top_seeds_get_the_byes_and_meet_as_late_as_can_be(play_out, entrants):
    plan = Plan(entrants)
    rounds = knockout.bracket(plan, play_out("knockout", plan, ranks=better_seed_wins)[0])
    byes = sorted(series.winner for series in rounds[0] if None in series.sides)
    assert byes == list(range(2 * len(rounds[0]) - entrants))
    for places in rounds:
        assert sorted(series.winner for series in places) == list(range(len(places)))


def test_a_series_stops_when_it_is_decided_and_seats_alternate(play_out):
    _, [(wave, _)] = play_out("knockout", Plan(2, matches_per_pairing=7), ranks=better_seed_wins)
    assert [fixture.seats for fixture in wave] == [(0, 1), (1, 0), (0, 1), (1, 0)]


def test_a_level_series_goes_to_sudden_death(play_out):
    plan, results = Plan(2, matches_per_pairing=2), iter([[1, 2], [1, 2], [1, 1], [1, 2]])
    [[final]] = knockout.bracket(plan, play_out("knockout", plan, ranks=lambda seats: next(results))[0])
    assert (final.played, final.points, final.winner) == (4, (1.5, 2.5), 1)


def test_the_better_seed_goes_through_when_sudden_death_settles_nothing(play_out):
    [[final]] = knockout.bracket(Plan(2), play_out("knockout", Plan(2), ranks=lambda seats: [1, 1])[0])
    assert (final.played, final.winner) == (1 + knockout.SUDDEN_DEATH, 0)
