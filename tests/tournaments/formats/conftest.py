import random

import pytest

from tournaments.formats import FORMATS, Progress, Record
from tournaments.formats.records import count_bye, count_match


@pytest.fixture(scope="session")
def play_out():
    """Plays a format to its end. Gives the records, and each stage with the records as they stood before it."""

    def play(name, setup, seed=0, ranks=None, withdrawn=frozenset()):
        rng = random.Random(seed)
        ranks = ranks or (lambda seats: [rng.randint(1, len(seats)) for _ in seats])
        records, stages, last_round = [Record() for _ in range(setup.entrants)], [], 0
        while stage := FORMATS[name].next_stage(setup, Progress(records, last_round, withdrawn)):
            stages.append((stage, [Record.load(record.dump()) for record in records] if name == "swiss" else None))
            for planned in stage:
                if len(planned.seats) == 1:
                    count_bye(records[planned.seats[0]], setup.matches_per_pairing)
                else:
                    count_match(records, planned.seats, ranks(planned.seats))
            last_round = stage[-1].round
        return records, stages

    return play
