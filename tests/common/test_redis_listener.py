"""A web process hears through Redis of only the topics that its own waiters watch."""

import threading
from contextlib import closing

import pytest

from common import redis
from common.waiting import notifications, redis_listener
from common.waiting.notifications import CHANNEL_PREFIX, Subscription
from tests.support.postgres import program
from tests.support.servers import Redis, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def store(tmp_path, settings, monkeypatch):
    program("redis-server")
    monkeypatch.setattr(redis_listener, "_PING_SECONDS", 0.5)
    monkeypatch.setattr(redis_listener, "LINGER_SECONDS", 1)
    monkeypatch.setattr(redis, "_pinger", None)
    monkeypatch.setattr(notifications, "only_web_process", threading.Event())  # an earlier test may have set it
    stopping = threading.Event()
    with Redis(tmp_path) as server:
        settings.REDIS_URL = server.url
        listener = threading.Thread(target=redis_listener.listen, args=[stopping])
        listener.start()
        try:
            wait_for(redis_listener.listening.is_set)
            yield redis.client(server.url)
        finally:
            stopping.set()
            listener.join()


def listeners_told(store, topic):
    return store.publish(CHANNEL_PREFIX + topic, "another-process")


def wait_for_wake_up(subscription):
    wait_for(lambda: subscription.notified)
    subscription.notified = False


def test_a_topic_is_heard_while_someone_waits_for_it_and_for_a_while_after(store):
    assert listeners_told(store, "p:1") == 0
    with closing(Subscription("p:1")) as subscription:
        redis_listener.watch("p:1")
        wait_for_wake_up(subscription)  # for what it missed before Redis had the subscription
        assert (listeners_told(store, "p:1"), listeners_told(store, "p:2")) == (1, 0)
        wait_for_wake_up(subscription)
    wait_for(lambda: listeners_told(store, "p:1") == 0)


def test_a_connection_that_was_lost_gets_its_topics_back(store):
    with closing(Subscription("m:abc")) as subscription:
        redis_listener.watch("m:abc")
        wait_for_wake_up(subscription)
        store.client_kill_filter(_type="pubsub")
        wait_for_wake_up(subscription)
        wait_for(lambda: listeners_told(store, "m:abc") == 1)


def test_news_is_published_to_each_topics_own_channel(store):
    with store.pubsub(ignore_subscribe_messages=True) as other:
        other.subscribe(CHANNEL_PREFIX + "p:2")
        wait_for(lambda: store.pubsub_numsub(CHANNEL_PREFIX + "p:2")[0][1])
        notifications.notify(["p:1", "p:2"])
        message = wait_for(lambda: other.get_message(timeout=1))
    assert message["data"].decode() == notifications.process_id()
