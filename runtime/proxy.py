"""Watching the proxy in front of the web processes. While it is down no move can arrive, so no clock may run."""

import logging

import httpx

from common import health
from common.models import Heartbeat
from common.times import now_ms
from common.uptime import server_clock

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 1


class ProxyWatch:
    def __init__(self, url: str) -> None:
        self._url, self._client = url, httpx.Client(timeout=_TIMEOUT_SECONDS, trust_env=False)
        self._answered_at = now_ms()

    def keep_alive(self) -> None:
        """The heartbeat. The proxy is asked first, since workers enforce every deadline up to the last heartbeat."""
        try:
            self._client.get(self._url).raise_for_status()
        except httpx.HTTPError as error:
            logger.warning("The proxy does not answer, so the clocks stand still: %r", error)
            server_clock.discount_server_delay(since=self._answered_at)
            server_clock.keep_alive()
            health.record(Heartbeat.PROXY_DOWN)
        else:
            self._answered_at = now_ms()
            server_clock.keep_alive()
