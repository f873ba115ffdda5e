"""A body is timed by its progress. The event loop's clock is ours, so nothing here waits."""

import asyncio

import pytest

from common.errors import Invalid
from runtime.gateway import _read_body


def read(chunks, size, seconds_each):
    async def scenario():
        loop, left = asyncio.get_running_loop(), chunks

        async def receive():
            nonlocal left
            left -= 1
            await asyncio.sleep(0)
            await asyncio.sleep(0)  # a timer that is due has now run
            return {"type": "http.request", "body": bytes(size), "more_body": left > 0}

        loop.time = lambda: (chunks - left) * seconds_each
        return await _read_body(receive, 2**25)

    return asyncio.run(scenario())


def test_twelve_megabytes_arrive_over_a_slow_line():
    assert len(read(120, 100_000, seconds_each=2)) == 12_000_000


@pytest.mark.parametrize(("size", "seconds_each"), [(1_000_000, 21), (10, 5)], ids=["a stall", "a trickle"])
def test_a_body_that_makes_no_real_progress_is_refused(size, seconds_each):
    with pytest.raises(Invalid, match="stopped arriving"):
        read(10, size, seconds_each)
