"""Databases made by past releases, which every later one must open.

`python -m tests.support.releases` makes this release's. Run it once, at the release, and never change the file after.
"""

import hashlib
import lzma
import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "data" / "releases"
RELEASES = sorted(FOLDER.glob("*.sqlite3.xz"))
GAMES_OF = {
    "1.0.0": ["uno-flip", "uno-power-grab", "flip"],
    "1.1.0": ["uno", "uno-flip", "uno-power-grab", "flip"],
    "1.2.0": ["uno", "uno-flip", "uno-power-grab", "flip"],
}

# Long ago, so that from the first day the tests open a database that has lain for years.
MADE_AT = datetime(2020, 1, 1, tzinfo=UTC)
HOUSE = ["house:eager", "house:random"]


def key_of(name):
    return "ch_" + name.encode().hex().ljust(64, "0")


def unpack(release, data_folder):
    data_folder.mkdir()
    (data_folder / "cardhall.sqlite3").write_bytes(lzma.decompress(release.read_bytes()))


def _use_what_came_after_the_first_release(ada, zed):
    from cardhall.rules import GAMES
    from hosting.models import Version
    from hosting.services import versions

    from .clients import Api
    from .hosting import upload

    guest = ada.ok("POST", "/guests", {"display_name": "Mo"})
    terms = {"options": {"max_moves": 60, **GAMES["uno"].family_rules}, "private": True, "metadata": {"room": 1}}
    table = ada.new_match(guest["name"], "house:eager", game="uno", seed="01" * 32, **terms)
    Api(None, guest["name"], guest["key"]).ok("POST", f"/matches/{table['id']}/resign")

    noted = zed.new_match("me", "house:eager", seed="01" * 32)
    zed.ok("POST", f"/matches/{noted['id']}/moves", {"turn": 0, "action": "draw", "note": "Nothing fits."})
    zed.ok("POST", f"/matches/{noted['id']}/resign")

    # Its check is skipped, since that would store the sandbox's runner, which is several megabytes.
    ada.new_bot("yan", ladder=False)
    upload(ada, "yan", label="first")
    Version.objects.update(status="ready", games=list(GAMES))
    versions.activate(Version.objects.get())
    course = {"name": "Course", "game": "uno", "format": "swiss", "private": True, "hosted_only": True}
    ada.ok("POST", "/tournaments", {**course, "entrants": ["yan"], "max_entries_per_owner": 1})


def _use_what_came_after_the_second_release(ada):
    ada.ok("GET", f"/matches/{ada.all('/matches', player='ada', game='uno', status='finished')[-1]['id']}/review")
    terms = {"game": "uno", "format": "gauntlet", "options": {"max_moves": 20}, "matches_per_pairing": 2}
    marks = ada.ok("POST", "/tournaments", {"name": "Marks", **terms, "opponents": HOUSE[:1], "entrants": HOUSE})
    ada.ok("POST", f"/tournaments/{marks['id']}/start")


def _fill(traveller):
    from django.core.management import call_command

    from cardhall.rules import GAMES
    from common import enqueue, uptime
    from players.models import Key, Player

    from .clients import Api
    from .fixtures import Tasks

    tasks = Tasks()
    enqueue._send = tasks.send
    call_command("migrate", verbosity=0)
    ada = Api().sign_up("ada")
    zed = ada.new_bot("zed")
    Player.objects.filter(name="ada").update(is_staff=True, is_superuser=True)

    def cup(game):
        terms = {"game": game, "format": "round_robin", "matches_per_pairing": 2, "entrants": HOUSE}
        made = ada.ok("POST", "/tournaments", {"name": f"{game} cup", **terms})
        ada.ok("POST", f"/tournaments/{made['id']}/start")
        return terms

    def begin(client, game, moves):
        options = {"max_moves": 60} | ({"pace": "beats"} if game == "flip" else {})
        match = client.new_match("me", "house:eager", game=game, options=options, seed="01" * 32)
        while match["status"] == "active" and match["you"]["turn"] < moves:
            match = client.move(match)
        return match

    for game in GAMES:
        begin(ada, game, 1000)
    cup("flip")
    for _ in range(3):
        tasks.tick()
    traveller.shift(timedelta(hours=2))
    tasks.send("games.clean_up", (), None)  # packs the logs so far
    tasks.run()
    for game in GAMES:
        begin(zed, game, 1000)
        ada.ok("POST", f"/matches/{begin(ada, game, 2)['id']}/resign")
        begin(ada, game, 3)
        begin(zed, game, 5)
    ada.ok("POST", f"/matches/{ada.new_match('me', 'open')['id']}/resign")
    _use_what_came_after_the_first_release(ada, zed)
    _use_what_came_after_the_second_release(ada)
    for _ in range(3):
        tasks.tick()
    # This one is left running, with its tasks lost.
    ada.ok("POST", "/schedules", {"name": "Yearly", "cron": "0 0 1 6 *", "tournament": cup("flip")})
    uptime.in_request()
    for name in ("ada", "zed"):
        Key.objects.filter(player__name=name).update(digest=hashlib.sha256(key_of(name).encode()).hexdigest())
    call_command("audit")


def main():
    import django
    import time_machine

    with tempfile.TemporaryDirectory() as data, time_machine.travel(MADE_AT) as traveller:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", CARDHALL_DATA=data, DATABASE_URL="", REDIS_URL="")
        django.setup()
        _fill(traveller)
        with closing(sqlite3.connect(Path(data, "cardhall.sqlite3"))) as db:
            db.execute("VACUUM INTO ?", [f"{data}/whole"])
        FOLDER.mkdir(exist_ok=True)
        release = FOLDER / f"{version('cardhall')}.sqlite3.xz"
        release.write_bytes(lzma.compress(Path(data, "whole").read_bytes()))
    print(f"Wrote {release} ({release.stat().st_size:,} bytes).")


if __name__ == "__main__":
    main()
