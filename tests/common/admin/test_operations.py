import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.db import connection

from common.admin.display import list_url, url_of
from games.models import Match
from players.models import Key, Player
from ratings.models import Ladder, LedgerRow, Rating
from tests.support.clients import PASSWORD, problem
from tournaments.models import Schedule, StandingEntry, Tournament
from workflows import accounts

NEW_PASSWORD = "nine quiet lanterns"


def player(name):
    return Player.objects.get(name=name)


def record():
    return list(LogEntry.objects.order_by("pk").values_list("user__name", "object_repr", "change_message"))


def test_an_operation_waits_for_a_post_with_a_token_from_staff(admin_site, desk_of, cup, ada):
    url = f"{url_of(Tournament, cup.pk)}start/"
    assert re.search(r"<h2>Start: Cup</h2>\s*<p>Entries close", admin_site.page(url).text)
    assert admin_site.put(url).status_code == 405
    assert desk_of("steward", enforce_csrf_checks=True).post(url).status_code == 403
    assert desk_of("ada").post(url).url.startswith("/admin/login/")
    assert (Tournament.objects.get().status, record()) == ("open", [])


def test_a_tournament_is_started_and_cancelled_and_both_are_recorded(admin_site, cup):
    admin_site.do(cup, "start")
    assert Tournament.objects.get().status == "running"
    page = admin_site.do(cup, "cancel")
    assert Tournament.objects.get().status == "cancelled"
    assert [button["title"] for button in page.context["actions_detail"]] == ["Change name or description"]
    assert record() == [("steward", "Cup", "Started the tournament."), ("steward", "Cup", "Cancelled the tournament.")]
    assert "Started the tournament." in admin_site.page(list_url(LogEntry), q="steward").text


def test_a_refusal_is_shown_and_is_not_recorded(admin_site, cup, ada):
    ada.ok("POST", f"/tournaments/{cup.pk}/cancel")
    assert admin_site.says(cup, "start") == "This tournament is cancelled. Create a new one."
    assert record() == []


def test_a_schedule_is_run_paused_and_resumed(admin_site, league):
    assert admin_site.says(league, "run") == f"Started tournament {Tournament.objects.get(status='running').pk}."
    assert admin_site.says(league, "run") == "The schedule's last tournament is still running."
    admin_site.do(league, "pause")
    assert Schedule.objects.get().paused
    admin_site.do(league, "resume")
    assert not Schedule.objects.get().paused
    admin_site.do(StandingEntry.objects.get(player__name="house:eager"), "withdraw")
    assert [entry.player.name for entry in league.entries.all()] == ["house:random"]
    assert len(record()) == 5  # with its creation


def test_voiding_a_match_undoes_its_ratings_and_rebuilding_mends_them(admin_site, cup, tasks):
    admin_site.do(cup, "start")
    tasks.run()
    assert LedgerRow.objects.count() == 4
    match = Match.objects.first()
    admin_site.do(match, "void")
    tasks.run()
    assert Match.objects.get(pk=match.pk).void_reason == "staff"
    assert not LedgerRow.objects.filter(match=match).exists()

    right = dict(Rating.objects.values_list("player", "rating"))
    Rating.objects.update(rating=1)
    assert admin_site.says(Ladder.objects.get(), "rebuild").startswith("Rebuilt the ratings from")
    assert dict(Rating.objects.values_list("player", "rating")) == right


def test_suspension_stops_a_person_and_their_bots_until_they_are_reinstated(admin_site, ada):
    bot = ada.new_bot("adabot")
    admin_site.do(player("ada"), "suspend")
    assert not ada.get("/me").is_success
    assert not bot.get("/me").is_success
    assert "owner is suspended" in admin_site.says(player("adabot"), "reinstate")
    admin_site.do(player("ada"), "reinstate")
    assert ada.get("/me").is_success
    assert bot.get("/me").is_success


def test_a_key_is_found_by_its_text_and_revoked(admin_site, ada):
    (key,) = admin_site.rows(Key, q=ada.key)
    admin_site.do(key, "revoke")
    problem(ada.get("/me"), 401, "not_authenticated")
    assert record() == [("steward", "ada", f"Revoked the key {ada.key[:9]}…")]


def test_a_reset_password_replaces_the_old_one_and_can_take_the_keys(admin_site, api, ada):
    weak = admin_site.do(player("ada"), "password", password="password")
    assert "too common" in weak.context["form"].errors["password"][0]
    admin_site.do(player("ada"), "password", password=NEW_PASSWORD)
    assert ada.get("/me").is_success
    assert api.post("/keys", json={"name": "ada", "password": PASSWORD}).status_code == 401
    api.ok("POST", "/keys", {"name": "ada", "password": NEW_PASSWORD})
    admin_site.do(player("ada"), "password", revoke_keys="on", password=NEW_PASSWORD)
    assert not player("ada").keys.exists()


def test_a_bot_gets_no_password_and_no_role(admin_site, ada):
    ada.new_bot("adabot")
    assert "Only a person" in admin_site.says(player("adabot"), "password", password=NEW_PASSWORD)
    assert "Only a person" in admin_site.says(player("adabot"), "role", role="staff")


def test_a_person_is_created_while_sign_up_is_closed_and_made_staff(admin_site, desk_of, api, settings):
    settings.SIGN_UP = False
    admin_site.do(Player, "add", name=" Grace ", password=NEW_PASSWORD)
    api.ok("POST", "/keys", {"name": "grace", "password": NEW_PASSWORD})
    assert "is taken" in admin_site.says(Player, "add", name="GRACE", password=NEW_PASSWORD)
    assert desk_of("Grace").get("/admin/").status_code == 302
    assert admin_site.says(player("Grace"), "role", role="staff") == "Changed the role from member to staff."
    assert desk_of("Grace").get("/admin/").status_code == 200


def test_no_one_locks_themselves_out(admin_site):
    assert admin_site.do(player("steward"), "suspend").status_code == 403
    assert "another superuser" in admin_site.says(player("steward"), "role", role="member")
    assert admin_site.says(player("steward"), "password", password=NEW_PASSWORD) == "Reset the password."
    admin_site.page("/admin/")


def test_staff_cannot_take_an_account_or_act_against_other_staff(admin_site, desk_of, ada, bob):
    admin_site.do(player("ada"), "role", role="staff")
    clerk = desk_of("ada")
    for row, slug in [
        (Player, "add"),
        (player("bob"), "password"),
        (player("bob"), "role"),
        (player("steward"), "suspend"),
        (player("steward").keys.get(), "revoke"),
    ]:
        assert clerk.do(row, slug, name="eve", role="superuser", password=NEW_PASSWORD).status_code == 403, slug
    offered = clerk.page(url_of(Player, player("bob").pk)).context["actions_detail"]
    assert [button["title"] for button in offered] == ["Rename", "Make a password link", "Suspend"]
    assert clerk.says(player("bob"), "suspend") == "Suspended the player."


def test_a_deleted_persons_name_leaves_the_record(admin_site, ada):
    admin_site.do(player("ada"), "password", password=NEW_PASSWORD)
    accounts.close_account(gone := player("ada"))
    assert record() == [("steward", f"deleted:{gone.pk}", "Reset the password.")]


def test_no_row_is_edited_or_deleted_directly(admin_site, models):
    for model in models:
        for suffix in ("", "change/", "delete/"):
            assert admin_site.post(f"{url_of(model, 1)}{suffix}", {"post": "yes"}).status_code == 405
        assert admin_site.post(list_url(model), {"action": "delete_selected", "_selected_action": 1}).status_code == 405


def test_what_is_done_a_second_time_is_refused_and_recorded_once(admin_site, ada, league):
    match = Match.objects.get(pk=ada.new_match("me", "house:eager")["id"])
    for row, slug, fields in [
        (match, "void", {}),
        (league, "pause", {}),
        (league, "resume", {}),
        (player("ada"), "suspend", {}),
        (player("ada"), "reinstate", {}),
        (player("ada"), "role", {"role": "staff"}),
        (player("ada").keys.get(), "revoke", {}),
    ]:
        before = len(record())
        admin_site.do(row, slug, **fields)
        assert "Nothing was changed" in admin_site.says(row, slug, **fields), slug
        assert len(record()) == before + 1, slug


def test_two_staff_who_pause_at_once_are_recorded_once(staff, desk_of, league):
    desks, together = [desk_of("steward") for _ in range(4)], Barrier(4)

    def pause(admin_site):
        together.wait(60)
        try:
            return admin_site.post(f"{url_of(Schedule, league.pk)}pause/").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(pause, desks)) == {302}
    assert [said for *_, said in record()] == ["Created the schedule.", "Paused the schedule."]


def test_a_lifted_lock_out_is_recorded_with_the_name_until_its_owner_is_deleted(admin_site, api, ada):
    for name in ("ada", "nobody"):
        api.post("/keys", json={"name": name, "password": "wrong"})
        admin_site.do(AccessAttempt.objects.get(), "lift")
    assert record() == [("steward", name, f"Lifted the lock-out of “{name}”.") for name in ("ada", "nobody")]
    ada.ok("DELETE", "/me")
    assert "ada" not in str(record())


@pytest.mark.parametrize("order", [("adabot", "ada"), ("ada", "adabot")])
def test_a_bot_suspended_in_its_own_right_stays_so_when_its_owner_is_reinstated(admin_site, ada, order):
    bot, other = ada.new_bot("adabot"), ada.new_bot("other")
    for name in order:
        assert admin_site.says(player(name), "suspend") == "Suspended the player."
    admin_site.do(player("ada"), "reinstate")
    assert [client.get("/me").status_code for client in (ada, other, bot)] == [200, 200, 403]
    admin_site.do(player("adabot"), "reinstate")
    assert bot.get("/me").status_code == 200


def test_an_apps_guest_suspended_in_its_own_right_stays_so_too(admin_site, ada):
    guest = ada.ok("POST", "/guests", {"display_name": "Sam"})["name"]
    for name, slug in [(guest, "suspend"), ("ada", "suspend"), ("ada", "reinstate")]:
        admin_site.do(player(name), slug)
    assert not player(guest).is_active
