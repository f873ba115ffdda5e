"""A stored match whose game is no longer installed."""

from django.db.models import F

from games import audit
from games.models import Match


def test_it_is_listed_and_read_and_is_void_once_it_is_due(api, ada, time, tasks):
    over, running = (ada.new_match("me", "house:eager", game="uno-power-grab") for _ in range(2))
    ada.ok("POST", f"/matches/{over['id']}/resign")
    other = ada.new_match("me", "house:eager", clock=None)
    Match.objects.filter(game="uno-power-grab").update(game="gone", revision=F("revision") + 1)
    listed = {match["id"]: match for match in ada.all("/matches", player="me")}
    assert (listed[over["id"]]["view"], listed[over["id"]]["result"]["ending"]) == (None, "resigned")
    assert [turn["id"] for turn in ada.ok("POST", "/play")["turns"]] == [other["id"]]
    assert api.log(over)[-1]["kind"] == "resign"

    time.passes(200)
    tasks.tick()
    voided = Match.objects.get(pk=running["id"])
    assert (voided.void_reason, voided.state is not None) == ("fault", True)
    assert list(audit.problems()) == []
