from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.formats import knockout
from tournaments.formats.knockout import KnockoutFormat
from tournaments.formats.tie_breaks import ranking

quick = settings(derandomize=True, deadline=None, max_examples=40)


def better_seed_wins(seats):
    return [1, 2] if seats[0] < seats[1] else [2, 1]


@quick
@given(st.integers(2, 33), st.integers(1, 6), st.integers())
def test_everyone_but_the_champion_loses_exactly_one_series(play_out, entrants, best_of, seed):
    setup = KnockoutFormat(entrants, matches_per_pairing=best_of)
    records, _ = play_out(setup, seed)
    rounds = knockout.bracket(setup, records)
    losers = [side for places in rounds for s in places for side in s.sides if side not in (None, s.winner)]
    assert sorted([*losers, rounds[-1][0].winner]) == list(range(entrants))
    assert ranking(setup.tie_breaks(records), records)[:2] == [rounds[-1][0].winner, losers[-1]]


@quick
@given(st.integers(2, 33))
def test_top_seeds_get_the_byes_and_meet_as_late_as_can_be(play_out, entrants):
    setup = KnockoutFormat(entrants)
    rounds = knockout.bracket(setup, play_out(setup, ranks=better_seed_wins)[0])
    byes = sorted(series.winner for series in rounds[0] if None in series.sides)
    assert byes == list(range(2 * len(rounds[0]) - entrants))
    for places in rounds:
        assert sorted(series.winner for series in places) == list(range(len(places)))


def test_a_series_stops_when_it_is_decided_and_seats_alternate(play_out):
    _, [(stage, _)] = play_out(KnockoutFormat(2, matches_per_pairing=7), ranks=better_seed_wins)
    assert [planned.seats for planned in stage] == [(0, 1), (1, 0), (0, 1), (1, 0)]


def test_a_level_series_goes_to_sudden_death(play_out):
    setup, results = KnockoutFormat(2, matches_per_pairing=2), iter([[1, 2], [1, 2], [1, 1], [1, 2]])
    [[final]] = knockout.bracket(setup, play_out(setup, ranks=lambda seats: next(results))[0])
    assert (final.played, final.points, final.winner) == (4, (1.5, 2.5), 1)


def test_the_better_seed_goes_through_when_sudden_death_settles_nothing(play_out):
    [[final]] = knockout.bracket(KnockoutFormat(2), play_out(KnockoutFormat(2), ranks=lambda seats: [1, 1])[0])
    assert (final.played, final.winner) == (1 + knockout.SUDDEN_DEATH, 0)


@quick
@given(st.integers(2, 17), st.integers(1, 4), st.sets(st.integers(0, 16)))
def test_a_bot_that_never_comes_wins_no_series_and_ranks_below_all_that_played(play_out, entrants, best_of, absent):
    setup = KnockoutFormat(entrants, matches_per_pairing=best_of)

    def ranks(seats):
        return [None if seat in absent else rank for seat, rank in zip(seats, better_seed_wins(seats), strict=True)]

    records, _ = play_out(setup, ranks=ranks)
    every = [series for places in knockout.bracket(setup, records) for series in places]
    assert all(series.decided for series in every)
    assert not any(series.winner in absent for series in every if series.played)
    order = [entrant in absent for entrant in ranking(setup.tie_breaks(records), records)]
    assert order == sorted(order)
