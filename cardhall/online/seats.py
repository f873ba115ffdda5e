"""Taking a seat in a match on a server, or going back to it."""

from cardhall.errors import KitError

from .client import Client, Json, path


def take_seat(client: Client, match_id: str) -> Json:
    match: Json = client.get(path("matches", match_id))
    if match["status"] == "waiting" and not match["you"]:
        match = client.post(path("matches", match_id, "join"))
    if not match["you"]:
        raise KitError(f"Match {match_id} is {match['status']}, and you have no seat in it.")
    return match
