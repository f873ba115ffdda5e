from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.db import connection

from common.admin.cells import list_url, url_of
from games.models import Match
from players.models import Key, Player
from players.services import accounts
from ratings.models import Ladder, LedgerRow, Rating
from tests.support.clients import PASSWORD, problem
from tournaments.models import Schedule, StandingEntry, Tournament

NEW_PASSWORD = "nine quiet lanterns"
TWICE = {"password": NEW_PASSWORD, "again": NEW_PASSWORD}


def player(name):
    return Player.objects.get(name=name)


def record():
    return list(LogEntry.objects.order_by("pk").values_list("user__name", "object_repr", "change_message"))


def test_an_operation_waits_for_a_post_with_a_token_from_staff(desk, desk_of, cup, ada):
    url = f"{url_of(Tournament, cup.pk)}start/"
    assert "Entries close" in desk.page(url).text
    assert desk.put(url).status_code == 405
    assert desk_of("steward", enforce_csrf_checks=True).post(url).status_code == 403
    assert desk_of("ada").post(url).url.startswith("/admin/login/")
    assert (Tournament.objects.get().status, record()) == ("open", [])


def test_a_tournament_is_started_and_cancelled_and_both_are_recorded(desk, cup):
    desk.do(cup, "start")
    assert Tournament.objects.get().status == "running"
    page = desk.do(cup, "cancel")
    assert Tournament.objects.get().status == "cancelled"
    assert page.context["actions_detail"] == []
    assert record() == [("steward", "Cup", "Started the tournament."), ("steward", "Cup", "Cancelled the tournament.")]
    assert "Started the tournament." in desk.page(list_url(LogEntry), q="steward").text


def test_a_refusal_is_shown_and_is_not_recorded(desk, cup, ada):
    ada.ok("POST", f"/tournaments/{cup.pk}/cancel")
    assert desk.says(cup, "start") == "This tournament is cancelled. Create a new one."
    assert record() == []


def test_a_schedule_is_run_paused_and_resumed(desk, league):
    assert desk.says(league, "run") == f"Started tournament {Tournament.objects.get(status='running').pk}."
    assert desk.says(league, "run") == "The schedule's last tournament is still running."
    desk.do(league, "pause")
    assert Schedule.objects.get().paused
    desk.do(league, "resume")
    assert not Schedule.objects.get().paused
    desk.do(StandingEntry.objects.get(player__name="house:eager"), "withdraw")
    assert [entry.player.name for entry in league.entries.all()] == ["house:random"]
    assert len(record()) == 4


def test_voiding_a_match_undoes_its_ratings_and_rebuilding_mends_them(desk, cup, tasks):
    desk.do(cup, "start")
    tasks.run()
    assert LedgerRow.objects.count() == 4
    match = Match.objects.first()
    desk.do(match, "void")
    tasks.run()
    assert Match.objects.get(pk=match.pk).void_reason == "staff"
    assert not LedgerRow.objects.filter(match=match).exists()

    right = dict(Rating.objects.values_list("player", "rating"))
    Rating.objects.update(rating=1)
    assert desk.says(Ladder.objects.get(), "rebuild").startswith("Rebuilt the ratings from")
    assert dict(Rating.objects.values_list("player", "rating")) == right


def test_suspension_stops_a_person_and_their_bots_until_they_are_reinstated(desk, ada):
    bot = ada.new_bot("adabot")
    desk.do(player("ada"), "suspend")
    assert not ada.get("/me").is_success
    assert not bot.get("/me").is_success
    assert "owner is suspended" in desk.says(player("adabot"), "reinstate")
    desk.do(player("ada"), "reinstate")
    assert ada.get("/me").is_success
    assert bot.get("/me").is_success


def test_a_key_is_found_by_its_text_and_revoked(desk, ada):
    (key,) = desk.rows(Key, q=ada.key)
    desk.do(key, "revoke")
    problem(ada.get("/me"), 401, "not_authenticated")
    assert record() == [("steward", "ada", f"Revoked the key {ada.key[:9]}…")]


def test_a_reset_password_replaces_the_old_one_and_can_take_the_keys(desk, api, ada):
    weak = desk.do(player("ada"), "password", password="password", again="password")
    assert "too common" in weak.context["form"].errors["password"][0]
    assert "differ" in desk.do(player("ada"), "password", password=NEW_PASSWORD, again="x").text
    desk.do(player("ada"), "password", **TWICE)
    assert ada.get("/me").is_success
    assert api.post("/keys", json={"name": "ada", "password": PASSWORD}).status_code == 401
    api.ok("POST", "/keys", {"name": "ada", "password": NEW_PASSWORD})
    desk.do(player("ada"), "password", revoke_keys="on", **TWICE)
    assert not player("ada").keys.exists()


def test_a_bot_gets_no_password_and_no_role(desk, ada):
    ada.new_bot("adabot")
    assert "Only a person" in desk.says(player("adabot"), "password", **TWICE)
    assert "Only a person" in desk.says(player("adabot"), "role", role="staff")


def test_a_person_is_created_while_sign_up_is_closed_and_made_staff(desk, desk_of, api, settings):
    settings.SIGN_UP = False
    desk.do(Player, "add", name=" Grace ", **TWICE)
    api.ok("POST", "/keys", {"name": "grace", "password": NEW_PASSWORD})
    assert "is taken" in desk.says(Player, "add", name="GRACE", **TWICE)
    assert desk_of("Grace").get("/admin/").status_code == 302
    assert desk.says(player("Grace"), "role", role="staff") == "Changed the role from member to staff."
    assert desk_of("Grace").get("/admin/").status_code == 200


def test_no_one_locks_themselves_out(desk):
    assert desk.do(player("steward"), "suspend").status_code == 403
    assert "another superuser" in desk.says(player("steward"), "role", role="member")
    assert desk.says(player("steward"), "password", **TWICE) == "Reset the password."
    desk.page("/admin/")


def test_staff_cannot_take_an_account_or_act_against_other_staff(desk, desk_of, ada, bob):
    desk.do(player("ada"), "role", role="staff")
    clerk = desk_of("ada")
    for row, slug in [
        (Player, "add"),
        (player("bob"), "password"),
        (player("bob"), "role"),
        (player("steward"), "suspend"),
        (player("steward").keys.get(), "revoke"),
    ]:
        assert clerk.do(row, slug, name="eve", role="superuser", **TWICE).status_code == 403, slug
    offered = clerk.page(url_of(Player, player("bob").pk)).context["actions_detail"]
    assert [button["title"] for button in offered] == ["Suspend"]
    assert clerk.says(player("bob"), "suspend") == "Suspended the player."


def test_a_deleted_persons_name_leaves_the_record(desk, ada):
    desk.do(player("ada"), "password", **TWICE)
    accounts.delete(gone := player("ada"))
    assert record() == [("steward", f"deleted:{gone.pk}", "Reset the password.")]


def test_no_row_is_edited_or_deleted_directly(desk, models):
    for model in models:
        for suffix in ("", "change/", "delete/"):
            assert desk.post(f"{url_of(model, 1)}{suffix}", {"post": "yes"}).status_code == 405
        assert desk.post(list_url(model), {"action": "delete_selected", "_selected_action": 1}).status_code == 405


def test_what_is_done_a_second_time_is_refused_and_recorded_once(desk, ada, league):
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
        desk.do(row, slug, **fields)
        assert "Nothing was changed" in desk.says(row, slug, **fields), slug
        assert len(record()) == before + 1, slug


def test_two_staff_who_pause_at_once_are_recorded_once(staff, desk_of, league):
    desks, together = [desk_of("steward") for _ in range(4)], Barrier(4)

    def pause(desk):
        together.wait(60)
        try:
            return desk.post(f"{url_of(Schedule, league.pk)}pause/").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(pause, desks)) == {302}
    assert len(record()) == 1


def test_a_lifted_lock_out_is_recorded_with_the_name_until_its_owner_is_deleted(desk, api, ada):
    for name in ("ada", "nobody"):
        api.post("/keys", json={"name": name, "password": "wrong"})
        desk.do(AccessAttempt.objects.get(), "lift")
    assert record() == [("steward", name, f"Lifted the lock-out of “{name}”.") for name in ("ada", "nobody")]
    ada.ok("DELETE", "/me")
    assert "ada" not in str(record())


@pytest.mark.parametrize("order", [("adabot", "ada"), ("ada", "adabot")])
def test_a_bot_suspended_in_its_own_right_stays_so_when_its_owner_is_reinstated(desk, ada, order):
    bot, other = ada.new_bot("adabot"), ada.new_bot("other")
    for name in order:
        assert desk.says(player(name), "suspend") == "Suspended the player."
    desk.do(player("ada"), "reinstate")
    assert [client.get("/me").status_code for client in (ada, other, bot)] == [200, 200, 403]
    desk.do(player("adabot"), "reinstate")
    assert bot.get("/me").status_code == 200


def test_an_apps_guest_suspended_in_its_own_right_stays_so_too(desk, ada):
    guest = ada.ok("POST", "/guests", {"display_name": "Sam"})["name"]
    for name, slug in [(guest, "suspend"), ("ada", "suspend"), ("ada", "reinstate")]:
        desk.do(player(name), slug)
    assert not player(guest).is_active
