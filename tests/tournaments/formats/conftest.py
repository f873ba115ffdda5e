import random

import pytest

from tournaments.formats import Record
from tournaments.formats.records import count_bye, count_match
from tournaments.formats.swiss import SwissFormat


@pytest.fixture(scope="session")
def play_out():
    """Plays a format to its end. Gives the records, and each stage with the records as they stood before it."""

    def play(setup, seed=0, ranks=None, withdrawn=frozenset()):
        rng = random.Random(seed)
        ranks = ranks or (lambda seats: [rng.randint(1, len(seats)) for _ in seats])
        is_swiss = isinstance(setup, SwissFormat)
        records, stages, last_round = [Record() for _ in range(setup.entrants)], [], 0
        while stage := setup.next_stage(records, last_round, withdrawn):
            stages.append((stage, [Record.load(record.dump()) for record in records] if is_swiss else None))
            for planned in stage:
                if len(planned.seats) == 1:
                    count_bye(records[planned.seats[0]], setup.matches_per_pairing)
                else:
                    count_match(records, planned.seats, ranks(planned.seats))
            last_round = stage[-1].round
        return records, stages

    return play
