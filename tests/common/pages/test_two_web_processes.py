"""Both clicks of a double click in flight at once, each at a web process of its own."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.cluster import start_cluster

pytestmark = pytest.mark.slow


def double_click(urls, cookies, page, action, **fields):
    """The two responses. `cookies` takes only the second one's, since a browser drops the first."""

    def send(url):
        return httpx.post(url + action, data=fields, cookies=cookies, trust_env=False, timeout=60)

    opened = httpx.get(urls[0] + page, cookies=cookies, trust_env=False, timeout=60)
    cookies.update(opened.cookies)
    fields["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', opened.text)[1]
    fields["idempotency_key"] = re.search(r'name="idempotency_key" value="(\w+)"', opened.text)[1]
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(send, urls)
    assert first.headers["location"] == second.headers["location"]
    cookies.update(second.cookies)


def test_two_processes_create_one_thing(tmp_path):
    with start_cluster(tmp_path, workers=()) as cluster:
        for _ in range(5):
            double_click(cluster.urls, cookies := {}, "/play", "/play", game="flip")
            guest = httpx.get(f"{cluster.urls[1]}/api/v1/me", cookies=cookies, trust_env=False).json()["name"]
            assert len(cluster.api.ok("GET", "/matches", player=guest)["results"]) == 1
