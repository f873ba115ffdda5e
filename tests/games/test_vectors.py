import hashlib
import json

from players.models import Player
from players.services import keys
from tests.cardhall.rules.matches import VECTORS
from tests.support.clients import Api


def checksum(clients, spectator, ids):
    """Of each match, from what each seat and a spectator are told. One list a client serves all the matches."""
    seen = [{match["id"]: match for match in client.all("/matches", status="active", limit=200)} for client in clients]
    watched = {match["id"]: match for match in spectator.all("/matches", status="active", limit=200)}
    for match_id in ids:
        seats = [each[match_id] for each in seen if each[match_id]["you"]]
        views = [match["view"] for match in [*seats, watched[match_id]]]
        position = [watched[match_id]["to_act"], [match["you"]["legal"] for match in seats], views]
        yield hashlib.sha256(json.dumps(position, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:8]


def test_every_vector_passes_through_the_api(api, settings):
    settings.RATE_LIMITS = False
    clients = [Api(key=keys.issue(Player.objects.create(name=f"seat-{seat}"))[1]) for seat in range(10)]
    playing = {}
    for vector in VECTORS:
        terms = {name: vector[name] for name in ("game", "seed", "options")}
        match = clients[0].new_match("me", *["open"] * (vector["seats"] - 1), clock=None, **terms)
        for client in clients[1 : vector["seats"]]:
            client.ok("POST", f"/matches/{match['id']}/join")
        playing[match["id"]] = vector
    everything = dict(playing)

    step = 0
    while playing := {id: vector for id, vector in playing.items() if step < len(vector["moves"])}:
        seated = clients[: max(vector["seats"] for vector in playing.values())]
        if step % 10 == 0:  # the rules' own tests check every position
            assert list(checksum(seated, api, playing)) == [vector["checks"][step] for vector in playing.values()]
        batches = {}
        for match_id, vector in playing.items():
            seat, action = vector["moves"][step]
            turn = [mover for mover, _ in vector["moves"][:step]].count(seat)
            batches.setdefault(seat, []).append({"match": match_id, "turn": turn, "action": action})
        for seat, moves in batches.items():
            assert all(
                result["ok"] for result in clients[seat].ok("POST", "/play", {"moves": moves, "limit": 1})["results"]
            )
        step += 1

    for match_id, vector in everything.items():
        assert api.match({"id": match_id})["result"] == {name: vector[name] for name in ("ranks", "scores", "ending")}
