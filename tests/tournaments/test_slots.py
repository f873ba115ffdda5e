from datetime import UTC, datetime

import pytest

from tournaments.slots import clean_cron, clean_timezone, describe, next_slot


def slots(cron, after, count, zone="America/New_York"):
    at, found = datetime.fromisoformat(after).replace(tzinfo=UTC), []
    for _ in range(count):
        at = next_slot(cron, zone, at)
        found.append(at.strftime("%d %H:%M"))
    return found


def test_a_daily_slot_keeps_its_wall_time_across_both_changes():
    assert slots("0 9 * * *", "2027-03-13T00:00", 2) == ["13 14:00", "14 13:00"]
    assert slots("0 9 * * *", "2027-11-06T00:00", 2) == ["06 13:00", "07 14:00"]


def test_a_time_that_the_clocks_skip_runs_at_the_change():
    assert slots("30 2 * * *", "2027-03-13T00:00", 3) == ["13 07:30", "14 07:00", "15 06:30"]


def test_a_time_that_the_clocks_repeat_runs_once():
    assert slots("30 1 * * *", "2027-11-07T00:00", 2) == ["07 05:30", "08 06:30"]


def test_asking_inside_the_repeated_hour_gives_no_slot_in_the_past():
    assert slots("30 1 * * *", "2027-11-07T06:10", 1) == ["08 06:30"]


def test_an_hourly_slot_comes_every_real_hour():
    assert slots("0 * * * *", "2027-11-07T04:30", 3) == ["07 05:00", "07 06:00", "07 07:00"]
    assert slots("0 * * * *", "2027-03-14T05:30", 3) == ["14 06:00", "14 07:00", "14 08:00"]


def test_a_half_hour_change_is_followed():
    assert slots("0 12 * * *", "2027-10-02T00:00", 2, "Australia/Lord_Howe") == ["02 01:30", "03 01:00"]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("0 18 * * sat-sun", "0 18 * * 6-7"),
        ("0 18 * * wed,Fri-Mon", "0 18 * * 0,1,3,5,6"),
        ("0 18 * * 6-0", "0 18 * * 6,7"),
        ("0 18 * * 7-2", "0 18 * * 0-2"),
        ("0 18 1 nov-feb *", "0 18 1 1,2,11,12 *"),
        ("0 22-04/2 * * *", "0 0,2,4,22 * * *"),
    ],
)
def test_a_range_may_pass_the_end_of_the_week_year_or_day(typed, plain):
    assert clean_cron(typed) == typed
    assert describe(typed)
    assert slots(typed, "2027-01-01T00:00", 12) == slots(plain, "2027-01-01T00:00", 12)


def test_cron_lines_and_zones_are_taken_as_typed():
    assert clean_cron("  0  18 * *\tFri ") == "0 18 * * Fri"
    assert clean_cron("@Daily") == "0 0 * * *"
    assert clean_timezone(" america/new york") == "America/New_York"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("* * * * * *", "five fields"),
        ("0 0 * * sat-xyz", "Bad day-of-week"),
        ("0 0 * fri-mon *", "Bad month"),
        ("61 * * * *", "Bad minute"),
        ("0 0 30 2 *", "Bad day"),
        ("² * * * *", "Bad minute"),
    ],
)
def test_a_bad_cron_line_is_explained(typed, message):
    with pytest.raises(ValueError, match=message):
        clean_cron(typed)


@pytest.mark.parametrize("typed", ["Mars/Olympus", "../../etc/passwd", "", "localtime"])
def test_a_bad_zone_is_refused(typed):
    with pytest.raises(ValueError, match="not a time zone"):
        clean_timezone(typed)
