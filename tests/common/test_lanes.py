"""Requests that queue run together, within bounds, and a group that is stuck holds up its lane only briefly."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from common.grouping import lanes, pauses


@pauses.pause_point
def group_size(requests):
    return [len(requests)] * len(requests)


def in_lane(scene, **kind):
    with ThreadPoolExecutor(3) as pool:
        return asyncio.run(asyncio.wait_for(scene(lanes.Lane(pool, 3, **kind)), 60))


@pytest.mark.parametrize(
    ("carries_moves", "body_bytes", "sizes"),
    [(False, 0, [1] * 70), (True, 0, [64] * 64 + [6] * 6), (True, 30_000, [2] * 60), (True, 100_000, [1] * 60)],
)
def test_moves_that_queue_run_together_up_to_a_limit(carries_moves, body_bytes, sizes):
    async def scene(lane):
        return await asyncio.gather(*(lane.run(lambda: group_size(None), body_bytes) for _ in range(70)))

    assert in_lane(scene, carries_moves=carries_moves)[: len(sizes)] == sizes  # the last few may each find a thread


def test_requests_that_each_find_a_thread_run_apart():
    async def scene(lane):
        return await asyncio.gather(*(lane.run(lambda: group_size(None)) for _ in range(3)))

    assert in_lane(scene, carries_moves=True) == [1, 1, 1]


def test_a_request_that_raises_fails_alone():
    async def scene(lane):
        works = (lambda: group_size(None), lambda: group_size(None) / 0, *[lambda: group_size(None)] * 2)
        return await asyncio.gather(*map(lane.run, works), return_exceptions=True)

    first, failed, *rest = in_lane(scene, carries_moves=True)
    assert (first, type(failed), rest) == (4, ZeroDivisionError, [4, 4])


def test_a_request_that_waits_holds_up_neither_its_group_nor_its_lane():
    released = threading.Event()

    def wait_for_a_lock():
        pauses.pause_until_others_finish()
        return released.wait(30)

    async def scene(lane):
        stuck = asyncio.ensure_future(lane.run(wait_for_a_lock))
        await asyncio.gather(*(lane.run(lambda: group_size(None)) for _ in range(lanes.CROWD)))
        await lane.run(released.set)
        return await stuck

    assert in_lane(scene, carries_moves=True) is True
