"""Ends the long polls and streams of a key or session that has been revoked.

A feed is checked before each read, so nothing is sent after a revocation. Each web process also checks all of its
feeds twice a second, so that a quiet one ends too, whichever process revoked its access.
"""

import threading
from abc import abstractmethod

from rest_framework.request import Request

from common.errors import NotAuthenticated
from common.waiting import notifications
from common.waiting.feeds import Feed
from players import credentials

CHECK_SECONDS = 0.5

_lock = threading.Lock()
_waiting: set["CheckedFeed"] = set()


class CheckedFeed(Feed):
    def __init__(self, request: Request) -> None:
        self.credential = credentials.of(request)

    @abstractmethod
    def read_news(self, last: bool) -> bytes:
        """As `read`, for a caller who still has access."""

    def read(self, last: bool) -> bytes:
        if self.credential and self in _waiting and credentials.pause_to_check_revoked(self.credential):
            self.done = True
            if self.streams:
                return b""
            raise NotAuthenticated("This key was revoked, or this session ended, while the request waited.")
        return self.read_news(last)

    def waiting(self, begins: bool) -> None:
        if self.credential:
            with _lock:
                (_waiting.add if begins else _waiting.discard)(self)


def end_revoked_feeds() -> None:
    with _lock:
        feeds = list(_waiting)
    if revoked := credentials.revoked({feed.credential for feed in feeds if feed.credential}):
        notifications.notify_this_process({feed.topic for feed in feeds if feed.credential in revoked})
