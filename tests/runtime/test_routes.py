"""Each view's lane is the one that it declares, and a health check waits for no other request."""

import asyncio
import threading

import pytest

from common.grouping.lanes import LaneName, make_lanes
from runtime.routes import route_of


@pytest.mark.parametrize(
    ("path", "lane"),
    [
        ("/api/v1/play/", LaneName.PLAY),
        ("/api/v1/matches/abc", LaneName.ONE_MATCH),
        ("/api/v1/matches/abc/moves", LaneName.ONE_MATCH),
        ("/api/v1/matches/abc/stream", LaneName.ONE_MATCH),
        ("/api/v1/matches/abc/review", LaneName.SLOW),
        ("/api/v1/matches/abc/log", LaneName.DEFAULT),
        ("/matches/abc/positions", LaneName.SLOW),
        ("/replay", LaneName.SLOW),
        ("/healthz", LaneName.HEALTH),
        ("/readyz", LaneName.HEALTH),
        ("/nowhere", LaneName.DEFAULT),
    ],
)
def test_a_path_is_in_the_lane_of_its_view(path, lane):
    assert route_of(path).lane is lane


def test_a_health_check_is_answered_while_every_other_thread_is_busy():
    async def scene():
        lanes, released = make_lanes(4), threading.Event()
        others = [lane for name, lane in lanes.items() if name is not LaneName.HEALTH] * 4
        stuck = asyncio.gather(*(lane.run(lambda: released.wait(10)) for lane in others))
        await asyncio.sleep(0)
        await lanes[LaneName.HEALTH].run(released.set)
        return await stuck

    assert all(asyncio.run(scene()))
