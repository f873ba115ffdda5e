import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from common import health
from games.models import Incident, Match, Webhook
from players.models import Player
from runtime.roles import QUEUES


def figures(page):
    return {title: number for title, number, *_ in page.context["figures"]}


def bars(page):
    return {chart["title"]: list(chart["bars"].values()) for chart in page.context["charts"]}


def rows(page, title):
    found = re.findall(r"<tr>(<td>.*?)</tr>", page.context["panels"][title])
    return [tuple(map(strip_tags, re.findall(r"<td>(.*?)</td>", row))) for row in found]


def test_it_counts_what_is_live_and_links_to_just_those_rows(admin_site, ada, cup, time):
    ada.new_match("me", "house:random")
    ada.new_match("me", "open")
    ada.new_bot("awake").ok("POST", "/play", {})
    down, slow, mended = (Player.objects.get(name=ada.new_bot(name).name) for name in ("down", "slow", "mended"))
    Webhook.objects.create(player=down, failures=3, last_error="It answered 500.")
    Incident.objects.create(player=slow, kind="timeout", detail="Too slow.", secret_detail="hush")
    Incident.objects.create(player=mended, kind="timeout", at=timezone.now() - timedelta(hours=2))
    admin_site.do(cup, "start")

    page = admin_site.page("/admin/")
    assert figures(page) == {"Active matches": 1, "Running tournaments": 1, "Bots online": 1, "Bots failing": 2}
    assert rows(page, "Failing bots") == [("down", "It answered 500."), ("slow", "Too slow.")]
    assert "0 of 2 matches" in page.text
    for _, number, _, url in page.context["figures"][:3]:
        assert len(admin_site.get(url).context["cl"].result_list) == number


def test_silence_and_overdue_work_are_called_out(admin_site, cup, time, tasks):
    *parts, _wait, _disk = rows(admin_site.page("/admin/"), "Heartbeats")
    assert [state for _, state in parts] == ["never"] * (1 + len(QUEUES))
    health.record("bulk queue")
    admin_site.do(cup, "start")
    time.passes(300)
    for part in ("scheduler", *(health.queue_part(queue) for queue in QUEUES if queue != "bulk")):
        health.record(part)
    page = admin_site.page("/admin/")
    assert "No worker has finished a task lately from these queues: bulk." in page.text
    assert "silent for 5 min" in page.text
    assert [row for row in rows(page, "Overdue work") if row[1] != "0"] == [("Tournament steps", "1", "5 min")]

    health.record("bulk queue")
    assert "1 task is overdue" in admin_site.page("/admin/").text
    tasks.tick()
    assert admin_site.page("/admin/").context["late"] == 0


def test_the_charts_come_from_matches_and_never_from_the_log(admin_site, ada, time):
    for hours, moves, status in [(0, 5, "active"), (2, 70, "finished"), (2, 30, "active"), (30, 900, "finished")]:
        created = timezone.now() - timedelta(hours=hours)
        Match.objects.filter(pk=ada.new_match("me", "open")["id"]).update(
            created_at=created, moves=moves, status=status
        )
    for queue in QUEUES:  # as on a running server
        health.record(health.queue_part(queue))
    with CaptureQueriesContext(connection) as cold:
        assert bars(admin_site.page("/admin/")) == {"Moves": [0] * 21 + [100, 0, 5], "Matches": [0] * 21 + [2, 0, 1]}
    assert not [query for query in cold if "games_log" in query["sql"]]
    with CaptureQueriesContext(connection) as warm:
        admin_site.page("/admin/")
    assert (len(cold), len(warm)) == (40, 16)
    assert sum(bars(admin_site.page("/admin/", span="month"))["Moves"]) == 1005

    Match.objects.filter(moves=30).update(moves=31)
    time.passes(31)
    assert sum(bars(admin_site.page("/admin/"))["Moves"]) == 106


def test_a_hosted_bot_counts_as_online_while_hosting_is_on(admin_site, ada, settings):
    Player.objects.filter(name=ada.new_bot("zed").name).update(hosted=True)
    assert figures(admin_site.page("/admin/"))["Bots online"] == 1
    settings.HOSTING = False
    assert figures(admin_site.page("/admin/"))["Bots online"] == 0
