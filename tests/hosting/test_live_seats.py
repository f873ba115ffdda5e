import io

import pytest

from hosting.play import live_seats
from hosting.play.live_seats import MOST_BYTES, LiveSeat


@pytest.fixture
def keep(monkeypatch):
    """Keeps a seat whose slice made the process grow by so much."""
    monkeypatch.setattr(live_seats, "_kept", {})

    def keep(match_id, growth):
        before = sum(live.size for live in live_seats._kept.values())
        monkeypatch.setattr(live_seats, "resident_bytes", lambda: before + growth)
        live_seats.keep(match_id, {0: LiveSeat(io.BytesIO())}, before)
        return [match_id for match_id, _ in live_seats._kept]

    return keep


def test_a_bot_that_eats_memory_loses_its_own_instance_and_no_other(keep):
    keep("small", 10)
    assert keep("large", 2 * MOST_BYTES) == ["small", "large"]
    assert keep("next", 10) == ["small", "next"]


def test_an_idle_instance_is_closed(keep):
    keep("idle", 10)
    idle = live_seats._kept["idle", 0]
    idle.kept_at -= live_seats.IDLE_SECONDS
    assert keep("next", 10) == ["next"]
    assert idle.sandboxed.closed
