import random

import pytest

from tournaments.formats import FORMATS, Progress, Record
from tournaments.formats.records import count_bye, count_match


@pytest.fixture(scope="session")
def play_out():
    """Plays a format to its end. Gives the records, and each wave with the records as they stood before it."""

    def play(name, plan, seed=0, ranks=None, withdrawn=frozenset()):
        rng = random.Random(seed)
        ranks = ranks or (lambda seats: [rng.randint(1, len(seats)) for _ in seats])
        records, waves, last_round = [Record() for _ in range(plan.entrants)], [], 0
        while wave := FORMATS[name].next_wave(plan, Progress(records, last_round, withdrawn)):
            waves.append((wave, [Record.load(record.dump()) for record in records] if name == "swiss" else None))
            for fixture in wave:
                if len(fixture.seats) == 1:
                    count_bye(records[fixture.seats[0]], plan.matches_per_pairing)
                else:
                    count_match(records, fixture.seats, ranks(fixture.seats))
            last_round = wave[-1].round
        return records, waves

    return play
