from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F
from django.utils import timezone

from cardhall.rules import GAMES
from games import audit
from games.models import LogPack, LogRow, Match, Seat
from games.services import maintenance
from games.storage import logs
from ratings.models import Rating
from tests.support.clients import Api


def begin(client, game="uno-flip", seats=("me", "house:eager"), moves=3):
    options = {"max_moves": 30} | ({"pace": "beats"} if game == "flip" else {})
    match = client.new_match(*seats, game=game, options=options, seed="01" * 32)
    while match["status"] == "active" and match["you"]["turn"] < moves:
        match = client.move(match)
    return match


def run_audit():
    call_command("audit", stdout=(said := StringIO()))
    return said.getvalue()


def test_matches_in_every_state_are_in_order(ada, time, tasks):
    for game in GAMES:
        begin(ada, game)
        logs.pack(begin(ada, game, moves=100)["id"])
    ada.new_match("me", "open")
    ada.ok("POST", f"/matches/{ada.new_match('me', 'open')['id']}/resign")
    ada.ok("POST", f"/matches/{begin(ada, seats=('me', 'house:eager', 'house:random'), moves=0)['id']}/resign")
    maintenance.void(begin(ada)["id"])
    maintenance.void(begin(ada, moves=100)["id"])
    assert run_audit() == "Matches: 13. Tournaments: 0. All is in order.\n"
    for _ in range(3):
        time.passes(200)
        tasks.tick()
    assert Match.objects.filter(result__isnull=False).count() == 9  # the three that ran are forfeit
    assert list(audit.problems()) == []


def change(field, how):
    def damage():
        match = Match.objects.get()
        how(getattr(match, field))
        match.save()

    return damage


def add_entry(seq):
    def damage():
        row = LogRow.objects.get(seq=2)
        row.pk, row.turn, row.seq = None, 99, seq
        row.save()

    return damage


def add_pack():
    LogPack.objects.bulk_create(logs._packs(match := Match.objects.get(), logs.read(match)))


def second_entry(**fields):
    return lambda: LogRow.objects.filter(seq=2).update(**fields)


def the_match(**fields):
    return lambda: Match.objects.update(**fields)


WHILE_IT_RUNS = {
    "a lost entry": (lambda: LogRow.objects.filter(seq=3).delete(), "lacks entry 3"),
    "a lost last entry": (the_match(seq=F("seq") + 1), "lacks entry"),
    "an entry past the end": (add_entry(500), "but its seq is"),
    "entries held twice": (add_pack, "but its seq is"),
    "an illegal move": (second_entry(action="play nothing"), "entry 2 is against the rules"),
    "changed events": (second_entry(events=[]), "entry 2 differs from the replay in its events"),
    "a changed turn": (second_entry(turn=77), "entry 2 differs from the replay in its turn"),
    "a second deal": (second_entry(kind="start"), "entry 2 is of a kind"),
    "another seed": (the_match(seed="02" * 32), "entry 1 differs"),
    "a changed state": (change("state", lambda state: state["turns"].append(0)), "its state is not"),
    "a wrong status": (the_match(status="finished"), "its log makes it active"),
    "an early end": (the_match(ended_at=timezone.now()), "its log makes it active"),
    "a wrong count": (the_match(moves=0), "count of moves"),
    "a seat that is never asked": (the_match(movable=0), "offers a move"),
    "a false resignation": (
        change("seat_states", lambda seat_states: setattr(seat_states[0], "left", "resign")),
        "who has left",
    ),
    "a lost seat": (lambda: Seat.objects.filter(number=1).delete(), "but seat rows [0]"),
    "a seat that is not live": (lambda: Seat.objects.update(live=False), "seat 0 disagrees with the match on live"),
    "a seat with no player": (lambda: Seat.objects.update(player=None), "on player_id"),
    "unknown rules": (the_match(rules_version=99), "rules version 99"),
}
ONCE_PACKED = {
    "a changed result": (change("result", lambda result: result.update(ending="resigned")), "its result is not"),
    "a changed rank": (lambda: Seat.objects.update(rank=9), "on rank"),
    "a lost pack": (lambda: LogPack.objects.all().delete(), "lacks entry 1"),
    "a broken pack": (lambda: LogPack.objects.update(data=b"rubbish"), "can't be read"),
}


@pytest.mark.parametrize("name", WHILE_IT_RUNS | ONCE_PACKED)
def test_damage_is_found_and_named_without_telling_a_card(db, tasks, name):
    match = begin(Api().sign_up("ada"), moves=3 if name in WHILE_IT_RUNS else 100)
    if name in ONCE_PACKED:
        logs.pack(match["id"])
    damage, told = (WHILE_IT_RUNS | ONCE_PACKED)[name]
    damage()
    found = "\n".join(audit.problems())
    assert found.startswith(f"Match {match['id']}: ")
    assert told in found
    assert not any(card in found for card in match["view"]["hand"])


def test_the_command_fails_on_a_problem_with_a_match_or_with_the_ratings(ada):
    begin(ada)
    Match.objects.update(moves=0)
    Rating.objects.create(game="flip", player=Seat.objects.first().player, rating=2000)
    with pytest.raises(CommandError, match="Problems: 2") as failure:
        run_audit()
    assert failure.value.returncode == 1


def test_a_move_made_in_the_middle_of_the_audit_is_neither_held_up_nor_taken_for_damage(ada, monkeypatch):
    match, read = begin(ada), logs.read

    def resign_elsewhere():
        ada.ok("POST", f"/matches/{match['id']}/resign")
        connection.close()

    def read_after_a_move(*arguments):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(resign_elsewhere).result()
        return read(*arguments)

    monkeypatch.setattr(logs, "read", read_after_a_move)
    assert list(audit.problems()) == []
    assert Match.objects.get().over
