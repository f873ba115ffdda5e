"""However much is wrong with a request, its refusal is short and names the cause."""

import pytest

from common import limits
from tests.support.clients import problem

MANY = {f"f{n}": 0 for n in range(20_000)}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/matches", MANY),
        ("/matches", {"game": "flip", "seats": ["me", "open"], "options": MANY}),
        ("/matches", {"game": "flip", "seats": ["me", "open"], "clock": MANY}),
        ("/matches", {"game": "flip", "seats": [[]] * 20_000}),
        ("/matches", {"x" * 200_000: 0}),
        ("/play", MANY),
        ("/play", {"moves": [dict.fromkeys("abcdefghij", 0)] * 500}),
        ("/tournaments", MANY),
    ],
    ids=range(8),
)
def test_a_body_with_many_mistakes_gets_a_short_answer(ada, path, body):
    refused = ada.post(path, json=body)
    assert 0 < len(problem(refused, 400, "invalid")["errors"]) <= 20
    assert len(refused.content) < 20_000


@pytest.mark.parametrize("path", ["/api/v1/matches", "/matches"])
def test_too_many_parameters_are_called_that(db, client, path):
    refused = client.get(path, {f"p{n}": 1 for n in range(2000)})
    assert f"{limits.FORM_FIELDS} fields at most" in problem(refused, 400, "invalid")["detail"]


def test_only_an_unlisted_host_is_blamed_on_the_list_of_hosts(db, client):
    assert "CARDHALL_HOSTS" in problem(client.get("/", headers={"Host": "else.test"}), 400, "invalid")["detail"]
    broken = client.post("/login", "--", "multipart/form-data", headers={"Cookie": f"csrftoken={'a' * 32}"})
    assert "CARDHALL_HOSTS" not in problem(broken, 400, "invalid")["detail"]
