"""What the gateway and the first middleware must know about a view before Django looks it up."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.urls import Resolver404, ResolverMatch, resolve

from common import limits
from common.grouping.lanes import LaneName

_LONGEST_CACHED_PATH = 200


class Route(NamedTuple):
    lane: LaneName = LaneName.DEFAULT
    body_limit: int = limits.BODY_BYTES
    move_view: ResolverMatch | None = None
    """The view and its arguments, if it takes moves."""


def route_of(path: str) -> Route:
    """What the path's view declares."""
    return _look_up(path) if len(path) <= _LONGEST_CACHED_PATH else Route()


@lru_cache(maxsize=8192)
def _look_up(path: str) -> Route:
    try:
        found = resolve(path.removesuffix("/") if path.startswith("/api/") else path)
    except Resolver404:
        return Route()
    view: Any = getattr(found.func, "view_class", found.func)
    if hasattr(view, "actions"):  # a ViewSet, whose `@action` may override what its class says
        view = view.cls(**view.initkwargs)
    move_view = found if getattr(view, "carries_moves", False) and path.isprintable() else None
    return Route(getattr(view, "lane", LaneName.DEFAULT), getattr(view, "body_limit", limits.BODY_BYTES), move_view)
