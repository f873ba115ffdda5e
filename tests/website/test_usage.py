import re

import pytest

from games.models import Match
from tests.support.hosting import host

BURNER = """
def choose(turn):
    print("thinking", sum(i * i for i in range(100_000)))
    return turn.legal[0]
"""


@pytest.mark.slow
def test_the_admin_shows_who_burns_cpu_and_what_they_store(admin_site, desk_of, ada, bob, tasks):
    burner, _ = host(ada, tasks, "burner", BURNER), host(bob, tasks, "thrifty", accepts="anyone")
    ada.new_match(burner.name, "thrifty", game="uno", options={"target_score": 1})
    tasks.run()
    match = Match.objects.get()
    cpu = dict(match.seats.values_list("player__name", "cpu_ms"))
    assert match.over
    assert 0 < cpu["burner"] <= match.worker_ms + 10
    assert cpu["thrifty"] < cpu["burner"]

    page = admin_site.page("/admin/usage/").text
    rows = re.findall(r">(\w+)</a></td><td>([\d.]+)</td><td>(.+?)</td><td>(.+?)</td>", page)
    assert [name for name, *_ in rows] == ["ada", "bob", "burner", "thrifty"]
    assert rows[0][1:] == rows[2][1:]
    assert rows[2][1:3] == (f"{cpu['burner'] / 1000:.1f}", f"{len(BURNER)}\xa0bytes")
    assert rows[2][3] != "0\xa0bytes"
    assert desk_of("ada").get("/admin/usage/").status_code == 302
