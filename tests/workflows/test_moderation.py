"""Staff take a rude text off the site, and suspend its author."""

import re
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.utils import timezone

from common.admin.display import list_url, url_of
from games.models import Incident, Match
from hosting.models import Version
from players.models import Player
from tests.support.clients import PASSWORD
from tournaments.models import Entry, Schedule, Tournament

TERMS = {"game": "flip", "format": "round_robin", "entrants": ["house:random", "house:eager"]}


def player(name):
    return Player.objects.get(name=name)


def all_but_the_record():
    dump = StringIO()
    call_command("dumpdata", exclude=["admin"], stdout=dump)
    return dump.getvalue().lower()


def record():
    return list(LogEntry.objects.order_by("pk").values_list("change_message", flat=True))


@pytest.fixture
def clerk(api, desk_of):
    """Staff, and no superuser."""
    api.sign_up("clerk")
    Player.objects.filter(name="clerk").update(is_staff=True)
    return desk_of("clerk")


def test_rude_names_and_labels_leave_every_table_and_results_stay(clerk, api, bob, tasks):
    owner = api.sign_up("RudeOwner")
    bot, rival = owner.new_bot("RudeBot", version="rude label"), bob.new_bot("rival", accepts="anyone")
    guest = owner.ok("POST", "/guests", {"display_name": "Rude Guest"})["name"]
    owner.new_match("me", guest)
    Player.objects.update(online_until=timezone.now() + timedelta(hours=1))
    past, live = (bot.new_match("me", "rival", rated=True) for _ in range(2))
    rival.ok("POST", f"/matches/{past['id']}/resign")
    cup = owner.ok("POST", "/tournaments", TERMS | {"name": "Cup", "entrants": ["RudeBot", "house:eager"]})
    copies = {"left_out": {"RudeBot": "RudeBot is not hosted."}, "opponents": ["RudeBot"]}
    Tournament.objects.update(name="RudeBot: version 1 against 2", **copies)
    tasks.tick()
    before = api.ok("GET", "/ratings", game=past["game"])["results"]

    clerk.do(player("RudeBot"), "hide", label="rude label")
    for old, new in [("RudeOwner", "pupil"), ("RudeBot", "robot"), (guest, "Visitor")]:
        assert clerk.says(player(old), "rename", name=new).endswith(f"to “{new}”.")

    assert "rude" not in all_but_the_record()
    assert [row["rating"] for row in api.ok("GET", "/ratings", game=past["game"])["results"]] == [
        row["rating"] for row in before
    ]
    assert len(before) == 2
    assert {seat["player"] for seat in api.ok("GET", f"/matches/{past['id']}")["seats"]} == {"robot", "rival"}
    assert Entry.objects.get(tournament=cup["id"], player__kind="bot").name == "robot"
    bot.ok("POST", f"/matches/{live['id']}/resign")
    tasks.tick()
    assert "rude" not in all_but_the_record()
    call_command("audit", stdout=StringIO())


def test_a_renamed_person_logs_in_by_either_name_and_no_one_takes_the_old_one(clerk, api, ada, bob, staff):
    assert "is taken" in clerk.says(player("ada"), "rename", name="BOB")
    assert "Use 2 to 32" in clerk.do(player("ada"), "rename", name="a b").text
    assert clerk.do(player("steward"), "rename", name="x1").status_code == 403
    clerk.do(player("ada"), "rename", name="pupil")
    for name in ("ADA", "pupil"):
        assert api.ok("POST", "/keys", {"name": name, "password": PASSWORD})["name"] == "pupil"
    assert api.post("/users", json={"name": "ada", "password": PASSWORD}).status_code == 409
    assert api.get("/players/ada").status_code == 404
    ada.ok("DELETE", "/me")
    assert record() == ["Renamed the player."]


def test_an_uploads_label_is_hidden_and_it_keeps_its_number(clerk, ada):
    ada.new_bot("robot")
    Version.objects.create(bot=player("robot"), number=3, label="rude", size=0)
    Player.objects.filter(name="robot").update(version="#3 rude")
    clerk.do(player("robot"), "hide", label="#3 rude")
    assert player("robot").version == Version.objects.get().name
    assert "rude" not in all_but_the_record()


def test_a_cancelled_tournament_and_a_schedules_runs_lose_their_text(clerk, ada):
    text = {"name": "Rude cup", "description": "Very rude words"}
    cup = ada.ok("POST", "/tournaments", TERMS | text)["id"]
    ada.ok("POST", f"/tournaments/{cup}/cancel")
    league = ada.ok("POST", "/schedules", {"name": "Rude", "cron": "@daily", "tournament": TERMS | text})["id"]
    ada.ok("POST", f"/schedules/{league}/run")
    assert [len(clerk.rows(model, q="very rude")) for model in (Tournament, Schedule)] == [2, 1]
    for row in (Tournament(pk=cup), Schedule(pk=league)):
        clerk.do(row, "text", name="Cup", description="")
    assert "rude" not in all_but_the_record()
    assert record() == ["Changed: description, name.", "Changed: description, name, tournament name."]


def test_staff_make_a_link_that_sets_a_password_once(clerk, ada, staff, visit):
    link = clerk.says(player("ada"), "link").split()[-1]
    (visitor := visit()).follow_link(link, password1="nine calm herons")
    assert visitor.name == "ada"
    assert "no longer works" in visit().read(link)
    assert clerk.do(player("steward"), "link").status_code == 403
    assert record() == ["Made a link for choosing a password."]


def test_a_person_who_is_created_without_a_password_gets_a_link(admin_site, visit):
    (visitor := visit()).follow_link(admin_site.says(Player, "add", name="grace").split()[-1], password1=PASSWORD)
    assert visitor.name == "grace"


def test_what_staff_do_through_the_api_and_the_site_is_recorded_and_members_are_not(ada, staff, visit):
    match = ada.new_match("me", "house:eager")["id"]
    cup = "/tournaments/" + ada.ok("POST", "/tournaments", TERMS | {"name": "Cup"})["id"]
    league = "/schedules/" + ada.ok("POST", "/schedules", {"name": "L", "cron": "@daily", "tournament": TERMS})["id"]
    staff.ok("POST", f"/matches/{match}/void")
    staff.ok("PATCH", cup, {"name": "Plate"})
    staff.ok("DELETE", f"{cup}/entries/house:eager")
    staff.ok("POST", f"{cup}/entries", {"bot": "house:eager"})
    staff.ok("POST", f"{cup}/cancel")
    assert staff.post(f"{cup}/start").status_code == 409
    visit(staff).submit(f"{league}/pause")
    staff.ok("DELETE", league)
    assert record() == [
        *("Voided the match.", "Changed: name.", "Withdrew house:eager.", "Entered house:eager."),
        *("Cancelled the tournament.", "Paused the schedule.", "Deleted the schedule."),
    ]


def test_a_suspension_does_what_its_page_said_and_reinstating_undoes_what_it_can(clerk, ada, bob):
    ada.new_bot("robot")
    table = ada.new_match("open", "open")["id"]
    ada.ok("POST", "/tournaments", TERMS | {"name": "Hers"})
    for name in ("Later", "Now"):
        cup = bob.ok("POST", "/tournaments", TERMS | {"name": name})["id"]
        ada.ok("POST", f"/tournaments/{cup}/entries", {"bot": "robot"})
    for name in ("Resting", "Daily"):
        league = ada.ok("POST", "/schedules", {"name": name, "cron": "@daily", "tournament": TERMS})["id"]
    ada.ok("POST", f"/schedules/{Schedule.objects.get(name='Resting').pk}/pause")

    def open_page():
        page = clerk.page(url_of(Player, player("ada").pk) + "suspend/").text
        return page, re.search(r'name="confirmed" value="(\w+)"', page)[1]

    _, stale = open_page()
    bob.ok("POST", f"/tournaments/{cup}/start")
    assert "Things changed" in clerk.says(player("ada"), "suspend", confirmed=stale)
    page, fresh = open_page()
    for said in ("too: robot.", "for good from: Now.", "meanwhile: Later.", "meanwhile: Daily.", "them: Hers."):
        assert said in page
    clerk.do(player("ada"), "suspend", confirmed=fresh)
    assert Match.objects.get(pk=table).status == "void"
    assert Schedule.objects.get(pk=league).paused

    clerk.do(player("ada"), "reinstate")
    assert Tournament.objects.get(name="Hers").open
    assert dict(player("robot").entries.values_list("tournament__name", "withdrawn")) == {"Later": False, "Now": True}
    assert {each.name: each.paused for each in Schedule.objects.all()} == {"Resting": True, "Daily": False}


def test_a_guest_is_found_by_its_display_name_with_its_owner(clerk, ada):
    ada.ok("POST", "/guests", {"display_name": "Sam Spade"})
    (guest,) = clerk.rows(Player, q="spade")
    for page in (clerk.page(list_url(Player), q="spade"), clerk.page(url_of(Player, guest.pk))):
        assert f'href="{url_of(Player, player("ada").pk)}">ada</a>' in page.text
    assert "Nothing matches" in clerk.page(list_url(Player), q="nobody").text


def test_a_suspended_bot_is_not_failing(clerk, ada):
    ada.new_bot("robot")
    Incident.objects.create(player=player("robot"), kind="timeout")
    assert "robot" in clerk.page("/admin/").context["panels"]["Failing bots"]
    clerk.do(player("robot"), "suspend")
    assert "robot" not in clerk.page("/admin/").context["panels"]["Failing bots"]
