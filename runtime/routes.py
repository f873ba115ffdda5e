"""What the gateway must know about a view before Django runs it."""

from functools import lru_cache
from typing import NamedTuple

from django.urls import Resolver404, resolve

from common import limits
from common.grouping.lanes import LaneName

_LONGEST_CACHED_PATH = 200


class Route(NamedTuple):
    lane: LaneName = LaneName.DEFAULT
    body_limit: int = limits.BODY_BYTES


def route_of(path: str) -> Route:
    """The lane and the body limit that the path's view declares."""
    return _look_up(path) if len(path) <= _LONGEST_CACHED_PATH else Route()


@lru_cache(maxsize=8192)
def _look_up(path: str) -> Route:
    try:
        function = resolve(path.removesuffix("/") if path.startswith("/api/") else path).func
    except Resolver404:
        return Route()
    view = getattr(function, "view_class", function)
    return Route(getattr(view, "lane", LaneName.DEFAULT), getattr(view, "body_limit", limits.BODY_BYTES))
