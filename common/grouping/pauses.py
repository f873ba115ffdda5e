"""Requests that were queued together share their database calls: one query, or one commit, for all of them.

`run_together` runs each in a greenlet, on one thread and so on one connection. A request that calls a
`@pause_point` is paused. Once all are paused or done, the function runs once with all their arguments, and they go on.
The name of every function that pauses begins with `pause_`, so that its callers can see that other requests may run.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections
from greenlet import getcurrent, greenlet

from common import log_context

A = TypeVar("A")
R = TypeVar("R")

_SharedCall = Callable[[list[Any]], Sequence[Any]]


class _Request(greenlet):
    def __init__(self, run: Callable[[Any], object], group: "_Group") -> None:
        super().__init__(run)
        self.group = group
        self.describe: log_context.Describe = dict

    def pause(self) -> Any:
        self.describe = log_context.about.get()
        return cast(greenlet, self.parent).switch()


class _Group:
    def __init__(self) -> None:
        self.connection = connections[DEFAULT_DB_ALIAS]
        self.calls: dict[_SharedCall, list[tuple[_Request, Any]]] = {}
        self.last: deque[_Request] = deque()

    def make_oldest_call(self) -> None:
        function = next(iter(self.calls))
        requests, arguments = zip(*self.calls.pop(function), strict=True)
        log_context.about.set(lambda: {"request_ids": [each.describe().get("request_id") for each in requests]})
        try:
            results = function(list(arguments))
        except Exception as error:
            for request in requests:
                request.throw(error)
        else:
            for request, result in zip(requests, results, strict=True):
                request.switch(result)


def pause_point(function: Callable[[list[A]], Sequence[R]]) -> Callable[[A], R]:
    """Turns a function of many arguments, with a result for each, into a function of one. An exception goes to all.

    Outside `run_together`, or inside a transaction, it runs at once for its one argument.
    """

    def call(argument: A) -> R:
        if (request := _pausable_request()) is None:
            return function([argument])[0]
        request.group.calls.setdefault(function, []).append((request, argument))
        return cast(R, request.pause())

    return call


def pause_until_others_finish() -> None:
    """Call it before waiting for a lock, since the requests of a group share a thread."""
    if request := _pausable_request():
        request.group.last.append(request)
        request.pause()


def run_together(run: Callable[[A], object], requests: Sequence[A], between_calls: Callable[[], object]) -> None:
    """Run each request to its end. `run` must catch its own exceptions. `between_calls` can send finished answers."""
    if len(requests) == 1:
        run(requests[0])
        return
    group = _Group()
    for request in requests:
        _Request(run, group).switch(request)
    while group.calls or group.last:
        between_calls()
        if group.calls:
            copy_context().run(group.make_oldest_call)
        else:
            group.last.popleft().switch()


def _pausable_request() -> _Request | None:
    """A request that paused inside a transaction would draw the others into it."""
    current = getcurrent()
    return current if isinstance(current, _Request) and not current.group.connection.in_atomic_block else None
