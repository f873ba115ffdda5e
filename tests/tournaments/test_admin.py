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
    "entrants": ["house:random", "house:eager"],
}


def entered():
    return sorted(Schedule.objects.get().entries.values_list("player__name", flat=True))


def test_the_buttons_lead_to_the_sites_form_whose_fields_become_a_schedule(staff, visit):
    operator = visit(staff)
    operator.submit(operator.get(f"{list_url(Schedule)}add/").url, **FILLED, cron="nonsense", elo1="nonsense")
    made = Schedule.objects.get()
    assert (made.cron, made.timezone, made.rounds, made.official) == ("30 18 * * 5", "Europe/Paris", 3, True)
    assert (made.creator.name, entered()) == ("steward", ["house:eager", "house:random"])
    assert operator.get(f"{url_of(Schedule, made.pk)}edit/").url == f"/schedules/{made.pk}/edit"


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"repeat": "hourly", "format": "duel", "elo1": "35", "game": "flip", "identical": "card"},
        {
            "repeat": "cron",
            "cron": "*/5 * * * mon",
            "unrated": "on",
            "reverse_skips": "False",
            "tournament_name": "Run",
        },
    ],
)
def test_saving_an_untouched_form_changes_nothing(staff, visit, terms):
    operator = visit(staff)
    operator.submit("/schedules/new", **FILLED | terms)
    before = Schedule.objects.values().get()
    form = operator.get(path := f"/schedules/{before['id']}/edit").context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    assert operator.submit(path, **shown).redirect_chain
    assert Schedule.objects.values().get() == before


def test_a_schedule_is_deleted_and_its_tournaments_stay(admin_site, league):
    admin_site.do(league, "run")
    assert admin_site.says(league, "remove") == "Deleted the schedule."
    assert not Schedule.objects.exists()
    assert Tournament.objects.get().running


def test_pausing_twice_is_recorded_once(admin_site, league):
    admin_site.do(league, "pause")
    admin_site.do(league, "pause")
    assert LogEntry.objects.filter(change_message="Paused the schedule.").count() == 1
