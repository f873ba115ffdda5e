"""Whatever is open ends when its key or session does, on every web process."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.clients import PASSWORD, Api
from tests.support.cluster import start_cluster
from tests.support.servers import manage, wait_for

pytestmark = pytest.mark.slow

# Less than a stream's keep-alive and a long poll's wait, either of which would end the request by itself.
PATIENCE = 12


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("cluster"), workers=()) as running:
        yield running


def second_key(cluster, person):
    made = person.ok("POST", "/keys", {"name": person.name, "password": PASSWORD})
    return made["id"], Api(cluster.urls[1], person.name, made["key"])


def browser_of(cluster, person):
    browser = httpx.Client(base_url=cluster.urls[1], trust_env=False)
    submit(browser, "/login", "/login", login=person.name, password=PASSWORD)
    return browser


def submit(browser, page, path, **fields):
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', browser.get(page).text))
    assert browser.post(path, data=hidden | fields).status_code in (302, 303)


def rest_of_stream(client, path, take_away):
    """What a stream still sends once it has sent the hand, and its access is then taken away."""
    with client.stream("GET", path, timeout=PATIENCE) as stream:
        lines = stream.iter_lines()
        assert any('"hand":["' in line and '"you"' in line for line in lines)
        take_away()
        return "".join(lines)


def test_a_revoked_key_is_sent_nothing_more(cluster):
    ada = cluster.person()
    (key_id, stolen), match = second_key(cluster, ada), ada.new_match("me", "house:eager", seed="01" * 32)

    def revoke_and_draw():
        ada.ok("DELETE", f"/keys/{key_id}")
        ada.move(match, "draw")

    assert rest_of_stream(stolen, f"/matches/{match['id']}/stream", revoke_and_draw) == ""


@pytest.mark.parametrize("how", ["password", "log out", "suspension"])
def test_a_quiet_stream_ends_with_its_session(cluster, how):
    ada = cluster.person()
    browser, match = browser_of(cluster, ada), ada.new_match("me", "house:eager", clock=None)

    def take_away():
        if how == "log out":
            return submit(browser, "/account", "/logout")
        change = {"password": "password='!'", "suspension": "is_active=False"}[how]
        return manage(cluster.env, "shell", "-c", f"Player.objects.filter(name={ada.name!r}).update({change})")

    assert "data:" not in rest_of_stream(browser, f"/api/v1/matches/{match['id']}/stream", take_away)


def test_a_waiting_bot_is_refused_when_its_key_is_replaced(cluster):
    ada = cluster.person()
    bot = cluster.via(1, ada.new_bot(f"{ada.name}-bot"))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot.post, "/play", json={"wait": 30})
        wait_for(lambda: ada.ok("GET", f"/bots/{bot.name}")["online"])
        ada.ok("POST", f"/bots/{bot.name}/key")
        assert waiting.result(PATIENCE).status_code == 401
