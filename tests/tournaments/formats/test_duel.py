import random

import pytest

from cardhall.stats.elo import expected_score
from cardhall.stats.sprt import Sprt
from tournaments.formats import duel
from tournaments.formats.duel import DuelFormat


@pytest.mark.parametrize(("gap", "wrong"), [(0, "h1"), (120, "h0")])
def test_a_duel_errs_no_more_often_than_alpha_and_beta(play_out, gap, wrong):
    setup, rng = DuelFormat(2, matches_per_pairing=10_000, sprt=Sprt(0, 120, alpha=0.1, beta=0.1)), random.Random(1)

    def ranks(seats):
        winner = 0 if rng.random() < expected_score(gap) else 1
        return [1 if entrant == winner else 2 for entrant in seats]

    verdicts = [duel.Duel.of(setup, play_out(setup, ranks=ranks)[0]).verdict for _ in range(500)]
    assert None not in verdicts
    assert 0.02 < verdicts.count(wrong) / 500 <= 0.1


def test_a_duel_stops_at_its_cap_with_seats_shared(play_out):
    records, _ = play_out(DuelFormat(2, matches_per_pairing=150), ranks=lambda seats: [1, 2])
    assert records[0].times_in_seat == [75, 75]
    assert duel.Duel.of(DuelFormat(2), records).verdict is None


def test_walkovers_end_a_duel_and_prove_nothing(play_out):
    setup = DuelFormat(2, matches_per_pairing=1000)
    records, stages = play_out(setup, ranks=lambda seats: [1 if entrant == 0 else None for entrant in seats])
    assert len(stages) == 1
    assert duel.Duel.of(setup, records) == duel.Duel(setup.sprt, 0, 0)
