"""What a stream sends when it has no news."""

from contextlib import closing
from types import SimpleNamespace

from common.waiting import feeds


class Quiet(feeds.Feed):
    streams, topic = True, "m:quiet"

    def read(self, last):
        return b""

    def waiting(self, begins):
        pass


def test_a_stream_sends_a_comment_after_15_quiet_seconds_however_often_it_is_woken(monkeypatch):
    now, sent = 0, {}
    monkeypatch.setattr(feeds, "time", SimpleNamespace(monotonic=lambda: now))
    with closing(feeds.Wait(Quiet(), 600)) as wait:
        for now in (1, 14, 15, 16, 30):
            sent[now] = wait.read(), wait.seconds_to_sleep()
    comment = b": waiting\n\n"
    assert sent == {1: (b"", 14), 14: (b"", 1), 15: (comment, 15), 16: (b"", 14), 30: (comment, 15)}
