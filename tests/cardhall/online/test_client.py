import httpx
import pytest

from cardhall.errors import KitError
from cardhall.online import client as kit_client
from cardhall.online.client import Client, Refused, Unavailable, path, server_address


def answering(*answers):
    """A client whose calls get these answers in turn, and the requests that it made."""
    left, requests = list(answers), []

    def answer(request):
        requests.append(request)
        if isinstance(left[0], Exception):
            raise left.pop(0)
        return left.pop(0)

    client = Client("http://cards.test", "secret")
    client._http = httpx.Client(headers=client._http.headers, transport=httpx.MockTransport(answer))
    return client, requests


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" localhost:8001/ ", "http://localhost:8001"),
        ("127.0.0.1", "http://127.0.0.1"),
        ("Cards.Example.org", "https://cards.example.org"),
        ("HTTP://cards.example.org/fake_server/api/v1/", "http://cards.example.org/fake_server"),
    ],
)
def test_an_address_is_taken_as_people_type_it(typed, address):
    assert server_address(typed) == address


@pytest.mark.parametrize("typed", ["", "ftp://x", "http://", "a b", "x:port", "x:99999"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(KitError, match="not a server's address"):
        server_address(typed)


def test_typed_text_stays_one_part_of_a_route():
    assert path("bots", "../keys?x#", "house:eager") == "/bots/..%2Fkeys%3Fx%23/house:eager"


def test_bytes_that_are_not_text_are_refused_before_any_call():
    client, requests = answering()
    with pytest.raises(KitError, match="not text"):
        client.post("/bots", name="caf\udce9")
    assert requests == []


def test_a_refusal_carries_its_code_and_names_each_field():
    problem = {"code": "invalid", "detail": "Some fields are wrong.", "errors": {"name": ["Too short."]}}
    client, _ = answering(httpx.Response(400, json=problem))
    with pytest.raises(Refused, match=r"Some fields are wrong\.\n  name: Too short") as refusal:
        client.get("/me")
    assert refusal.value.code == "invalid"


def test_insisting_outlasts_outages_and_obeys_retry_after(monkeypatch):
    pauses = []
    monkeypatch.setattr(kit_client.time, "sleep", pauses.append)
    client, _ = answering(
        httpx.ConnectError("refused"),
        httpx.Response(429, json={"code": "rate_limited", "detail": "Slow down."}, headers={"Retry-After": "7"}),
        httpx.Response(200, text="<h1>Back soon</h1>"),
        *[httpx.Response(502, text="Bad gateway") for _ in range(20)],
        httpx.Response(200, json={"name": "ada"}),
    )
    assert client.get("/me", retry=True) == {"name": "ada"}
    assert pauses.pop(1) == 7
    assert 0 < pauses[0] < pauses[-1] <= max(pauses) <= 2


def test_a_create_whose_reply_is_lost_is_sent_again_under_the_same_key():
    client, requests = answering(httpx.ReadError("reset"), httpx.Response(201, json={"id": "m"}))
    assert client.create("/matches", {"game": "flip"}) == {"id": "m"}
    assert requests[0].headers["Idempotency-Key"] == requests[1].headers["Idempotency-Key"]


def test_the_key_follows_neither_a_next_link_nor_a_redirect_to_another_host():
    client, requests = answering(
        httpx.Response(200, json={"results": [1], "next": "http://other.test/api/v1/bots?cursor=c"}),
        httpx.Response(200, json={"results": [2], "next": None}),
        httpx.Response(301, headers={"Location": "http://other.test/"}),
    )
    assert list(client.pages("/bots")) == [1, 2]
    with pytest.raises(KitError, match=r"has moved to http://other\.test/") as moved:
        client.get("/me")
    assert not isinstance(moved.value, Unavailable)
    assert str(requests[1].url) == "http://cards.test/api/v1/bots?cursor=c"
    assert {request.url.host for request in requests} == {"cards.test"}
