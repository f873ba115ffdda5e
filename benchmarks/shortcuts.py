"""What each shortcut on a move's path saves over plain Django: `python -m benchmarks.shortcuts`.

It runs in one process and counts that process's CPU time, so the disk and the network play no part. Set DATABASE_URL
to an empty PostgreSQL database to measure on that.
"""

import io
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import django
import orjson

from . import rig

MATCHES, ROUNDS = 32, 9


@contextmanager
def without_skipping_middleware() -> Iterator[None]:
    with patch("games.api.middleware._PLAY", re.compile("(?!)")):
        yield


@contextmanager
def without_the_match_cache() -> Iterator[None]:
    with patch("games.storage.match_cache._at", lambda *_: None):
        yield


@contextmanager
def with_the_orm() -> Iterator[None]:
    """For the key, and for reading and writing matches and log rows."""
    from games.models import LogRow, Match
    from games.storage import logs, matches
    from players.models import Player
    from players.services import keys

    def read(ids: Any, *, lock: bool = False, wait: bool = True) -> list[Match]:
        rows = Match.objects.filter(pk__in=ids).order_by("id")
        return list(rows.select_for_update(no_key=True) if lock else rows)

    def update(names: Any, changed: Any) -> None:
        for match in changed:
            match.save(update_fields=names)

    def insert(names: Any, rows: Any) -> None:
        LogRow.objects.bulk_create(LogRow(**dict(zip(names, row, strict=True))) for row in rows)

    with ExitStack() as stack:
        stack.enter_context(patch.object(matches, "read", read))
        stack.enter_context(patch.object(matches._MATCHES, "update", update))
        stack.enter_context(patch.object(logs._ROWS, "insert", insert))
        stack.enter_context(patch.object(keys, "holder", lambda key: Player.objects.get(keys__digest=keys.digest(key))))
        yield


def loads() -> dict[str, Callable[[], float]]:
    """Each plays some moves, and gives the CPU seconds that one took."""
    from django.core.handlers.wsgi import WSGIHandler

    from tests.support.clients import Api

    handler, owner = WSGIHandler(), Api().sign_up("owner")
    bots = [owner.new_bot(name) for name in ("one", "two")]
    for _ in range(MATCHES):
        owner.new_match("one", "two", clock=None, **rig.ENDLESS)
    seen: list[dict[str, int]] = [{}, {}]

    def post(bot: Api, path: str, body: rig.Json) -> rig.Json:
        data = orjson.dumps(body)
        environ = {"REQUEST_METHOD": "POST", "PATH_INFO": f"/api/v1{path}", "wsgi.input": io.BytesIO(data)}
        environ |= {
            "CONTENT_LENGTH": str(len(data)),
            "HTTP_HOST": "localhost",
            "HTTP_AUTHORIZATION": f"Bearer {bot.key}",
        }
        response = handler(environ | {"wsgi.url_scheme": "http"}, lambda *_: None)
        assert response.status_code == 200, response.content
        return orjson.loads(response.content)

    def in_batches() -> float:
        began, count = time.process_time(), 0
        for bot, known in list(zip(bots, seen, strict=True)) * 4:
            moves: list[rig.Json] = []
            while turns := post(bot, "/play", {"moves": moves, "seen": known})["turns"]:
                known |= {match["id"]: match["seq"] for match in turns}
                moves = [{"match": match["id"], **rig.next_move(match)} for match in turns]
                count += len(moves)
        return (time.process_time() - began) / count

    def singly() -> float:
        spent, count = 0.0, 0
        for bot in bots * 2:
            for match in post(bot, "/play", {})["turns"]:
                began = time.process_time()
                post(bot, f"/matches/{match['id']}/moves", rig.next_move(match))
                spent, count = spent + time.process_time() - began, count + 1
        return spent / count

    return {"/play in batches": in_batches, "one move a request": singly}


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", CARDHALL_DATA=data, CARDHALL_RATE_LIMITS="off")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        print("CPU time of a move without each shortcut, times that with it (least-most)")
        for title, load in loads().items():
            for plain_way in (without_skipping_middleware, without_the_match_cache, with_the_orm):
                ours, plain = [], []
                for _ in range(ROUNDS):
                    ours.append(load())
                    with plain_way():
                        plain.append(load())
                rig.report(f"{title}, {plain_way.__name__.replace('_', ' ')}", str(rig.Ratio(plain, ours)))


if __name__ == "__main__":
    main()
