import html

import pytest
from django.contrib.admin.models import LogEntry

from common.admin.display import list_url, url_of
from tournaments.models import Schedule, Tournament

FILLED = {
    "name": "Friday night",
    "repeat": "weekly",
    "weekday": "5",
    "at": "18:30",
    "timezone": "europe/paris",
    "game": "uno-flip",
    "format": "swiss",
    "rounds": "3",
    "move_seconds": "2",
    "bank_seconds": "20",
    "rated": "on",
    "entrants": ["house:random", "house:eager"],
}


def entered():
    return sorted(Schedule.objects.get().entries.values_list("player__name", flat=True))


def as_shown(admin_site):
    """What the edit form sends if nothing is touched."""
    form = admin_site.page(f"{url_of(Schedule, Schedule.objects.get().pk)}edit/").context["form"]
    return {field.name: field.value() for field in form if field.value() is not None}


def test_the_fields_become_a_schedule_and_those_out_of_sight_are_ignored(admin_site):
    admin_site.do(Schedule, "add", **FILLED, cron="nonsense", elo1="nonsense", pace="live")
    made = Schedule.objects.get()
    assert (made.cron, made.timezone, made.rounds, made.rated) == ("30 18 * * 5", "Europe/Paris", 3, True)
    assert (made.creator.name, entered()) == ("steward", ["house:eager", "house:random"])


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"repeat": "hourly", "format": "duel", "elo1": "35", "game": "flip", "identical": "card"},
        {"repeat": "cron", "cron": "*/5 * * * mon", "rated": "", "reverse_skips": "False", "tournament_name": "Run"},
    ],
)
def test_saving_an_untouched_form_changes_nothing(admin_site, terms):
    assert admin_site.says(Schedule, "add", **FILLED | terms) == "Created the schedule."
    before = Schedule.objects.values().get()
    assert admin_site.says(Schedule.objects.get(), "edit", **as_shown(admin_site)) == "Changed: nothing."
    assert Schedule.objects.values().get() == before


def test_each_refusal_stands_beside_its_field(admin_site):
    for field, wrong, words in [
        ("timezone", {"timezone": "Mars"}, "not a time zone"),
        ("cron", {"repeat": "cron", "cron": "often"}, "five fields"),
        ("name", {"name": "x" * 81}, "80 characters"),
        ("move_seconds", {"move_seconds": "0"}, "0.01"),
        ("table_size", {"table_size": "11"}, "10"),
        ("target_score", {"target_score": "0"}, "from 1 to"),
        ("__all__", {"target_score": "100"}, "standard options"),
    ]:
        errors = admin_site.do(Schedule, "add", **FILLED | wrong).context["form"].errors
        assert list(errors) == [field]
        assert words in errors[field][0]
    assert not Schedule.objects.exists()


def test_an_edit_keeps_other_owners_bots_and_is_all_or_nothing(admin_site, league, ada):
    ada.new_bot("adabot").ok("POST", f"/schedules/{league.pk}/entries", {"bot": "adabot"})
    changes = as_shown(admin_site) | {"name": "Renamed", "entrants": ["house:eager"]}
    assert admin_site.do(league, "edit", **changes | {"timezone": "Mars"}).context["form"].errors
    assert entered() == ["adabot", "house:eager", "house:random"]
    assert admin_site.says(league, "edit", **changes) == "Changed: name, tournament name, standing entries."
    assert entered() == ["adabot", "house:eager"]


def test_an_edit_form_opened_earlier_does_not_undo_a_colleagues_change(admin_site, staff, league):
    form = admin_site.page(f"{url_of(Schedule, league.pk)}edit/").context["form"]
    stale = as_shown(admin_site) | {"opened_with": html.unescape(form.opened_with().split('"')[-2])}
    stale = {name: "on" if value is True else value for name, value in stale.items() if value is not False}
    staff.ok("PATCH", f"/schedules/{league.pk}", {"timezone": "Asia/Tokyo"})
    staff.ok("POST", f"/schedules/{league.pk}/entries", {"bot": "house:tactician"})
    admin_site.do(league, "edit", **stale | {"name": "Renamed"})
    assert Schedule.objects.values_list("name", "timezone").get() == ("Renamed", "Asia/Tokyo")
    assert "house:tactician" in entered()


def test_a_schedule_is_deleted_and_its_tournaments_stay(admin_site, league):
    admin_site.do(league, "run")
    assert admin_site.says(league, "remove") == "Deleted the schedule."
    assert not Schedule.objects.exists()
    assert Tournament.objects.get().running


def test_pausing_twice_is_recorded_once(admin_site, league):
    admin_site.do(league, "pause")
    admin_site.do(league, "pause")
    assert LogEntry.objects.filter(change_message="Paused the schedule.").count() == 1


def test_a_double_click_on_create_makes_one_schedule(staff, visit):
    operator, path = visit(staff), f"{list_url(Schedule)}add/"
    form = operator.form(path, **FILLED)
    assert {operator.post(path, form).url for _ in range(2)} == {url_of(Schedule, Schedule.objects.get().pk)}
