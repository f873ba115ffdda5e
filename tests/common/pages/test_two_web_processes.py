"""Both clicks of a double click in flight at once, each at a web process of its own."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.clients import PASSWORD
from tests.support.cluster import start_cluster
from tests.support.servers import unique

pytestmark = pytest.mark.slow


def double_click(urls, cookies, page, action, **fields):
    """The two responses. `cookies` takes only the second one's, since a browser drops the first."""

    def send(url):
        return httpx.post(url + action, data=fields, cookies=cookies, trust_env=False, timeout=60)

    opened = httpx.get(urls[0] + page, cookies=cookies, trust_env=False, timeout=60)
    cookies.update(opened.cookies)
    fields["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', opened.text)[1]
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(send, urls)
    assert (first.status_code, first.text, first.cookies.get("sessionid")) == (
        second.status_code,
        second.text,
        second.cookies.get("sessionid"),
    )
    cookies.update(second.cookies)
    return first, second


def test_two_processes_give_one_answer(tmp_path):
    with start_cluster(tmp_path, workers=()) as cluster:
        for _ in range(5):
            first, second = double_click(cluster.urls, cookies := {}, "/play", "/play", game="flip")
            assert first.headers["location"] == second.headers["location"]
            guest = httpx.get(f"{cluster.urls[1]}/api/v1/me", cookies=cookies, trust_env=False).json()["name"]
            assert len(cluster.api.ok("GET", "/matches", player=guest)["results"]) == 1

            credentials = {"name": unique("author"), "password": PASSWORD}
            assert double_click(cluster.urls, cookies, "/signup", "/signup", **credentials)[1].status_code == 302
            _, shown = double_click(cluster.urls, cookies, "/bots", "/bots", name=unique("bot"))
            key = re.search(r"ch_\w{64}", shown.text)[0]
            assert cluster.api.get("/me", headers={"Authorization": f"Bearer {key}"}).status_code == 200
