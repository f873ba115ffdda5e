"""A long log is sent in pieces, which add up to what one piece would hold."""

import json

import pytest

from cardhall.verify import verify
from common import limits


@pytest.mark.parametrize("page", [1, 7, 41])
def test_an_export_and_a_stream_are_the_same_in_pieces(api, ada, tasks, monkeypatch, page):
    match = ada.new_match("house:eager", "house:random", options={"max_moves": 40})
    tasks.run()
    paths = [f"/matches/{match['id']}/{route}" for route in ("export", "stream", "stream?after=5")]
    whole = [api.get(path).text for path in paths]
    monkeypatch.setattr(limits, "LOG_PAGE", page)
    assert [api.get(path).text for path in paths] == whole
    assert verify(json.loads(whole[0])).seq == 41


def test_a_real_server_sends_a_long_export_whole(server):
    person = server.person()
    match = person.new_match("house:eager", "house:random", options={"max_moves": 2500, "target_score": 10**6})
    while match["status"] == "active":
        match = person.match(match, after=match["seq"], wait=10)
    assert verify(person.ok("GET", f"/matches/{match['id']}/export")).seq == 2501
    assert person.get(f"/matches/{match['id']}/stream").text.count("event: entry") == 2501
