import re

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.admin.display import list_url, url_of
from games.models import Incident, LogRow, Match, NoteBatch, Rematch, Review, Webhook
from hosting.models import Activation, Code, Runner, Version
from players.models import FormerName, IdempotencyKey, Key, Player
from ratings.models import LadderBudget, LadderMatch, Rating
from ratings.services import strengths
from tournaments.models import KeptCode, Opponent, Pairing, Student, Tournament

MARKUP = "<img src=x onerror=alert(1)>"


def test_every_model_of_ours_has_a_list_with_search_filters_and_a_place_in_the_menu(admin_site, models):
    ours = [
        model
        for model in apps.get_models()
        if model._meta.app_label in ("common", "players", "games", "hosting", "ratings", "tournaments")
    ]
    assert set(ours) - set(models) == {Code, KeptCode, Student}  # staff may not read uploads or class lists
    menu = admin_site.page("/admin/games/").text
    for model in models:
        assert admin.site.get_model_admin(model).search_fields
        assert admin.site.get_model_admin(model).list_filter
        assert f'href="{list_url(model)}"' in menu


def test_every_page_works_shows_text_as_text_and_makes_few_queries(admin_site, models, staff, ada, league, tasks):
    staff.ok("PATCH", f"/schedules/{league.pk}", {"name": MARKUP})
    ada.new_bot("adabot", version=MARKUP).new_match("me", "house:random")
    bot = Player.objects.get(name="adabot")
    Incident.objects.bulk_create(Incident(player=bot, kind="webhook", detail=MARKUP) for _ in range(3))
    Webhook.objects.create(player=bot, failures=1, last_error=MARKUP)
    Version.objects.create(bot=bot, number=1, label=MARKUP, size=0)
    Runner.objects.create(sha256="a1", data=b"")
    FormerName.objects.create(player=bot, tombstone="#1")
    IdempotencyKey.objects.create(player=bot, key=MARKUP)
    NoteBatch.objects.create(match=Match.objects.get(), seat=0, notes=[[1, 1, MARKUP]])
    Rematch.objects.create(past=Match.objects.get(), match=Match.objects.get())
    AccessAttempt.objects.create(username=MARKUP, user_agent=MARKUP, failures_since_start=1)
    LadderMatch.objects.create(match=Match.objects.get(), game="flip", player=bot, opponent=bot, seconds=1)
    LadderBudget.objects.create()
    Activation.objects.create(bot=bot)
    Review.objects.create(key="r", match=Match.objects.get(), total=1, status="failed")
    admin_site.do(league, "run")
    tasks.run()
    Opponent.objects.create(tournament=Tournament.objects.get(), player=bot)
    strengths.fit_ladder("flip")
    assert MARKUP not in admin_site.page("/admin/").text

    for model in models:
        with CaptureQueriesContext(connection) as queries:
            listing = admin_site.page(list_url(model))
        changelist = listing.context["cl"]
        assert changelist.result_list, model
        # The session, its user, the rows, and one for each kind of row that they point to.
        assert len(queries) <= 3 + sum(field.is_relation for field in model._meta.concrete_fields), model
        assert not [query for query in queries if "COUNT(" in query["sql"] or "JOIN" in query["sql"]], model
        assert "<option" not in listing.text
        page = admin_site.page(url_of(model, changelist.result_list[0].pk))
        assert MARKUP not in listing.text + page.text
        for url in page.context["related"].values():
            admin_site.page(url)
        choices = [list(each.choices(changelist))[-1]["query_string"] for each in changelist.filter_specs]
        admin_site.page(f"{list_url(model)}?{'&'.join(choice.lstrip('?') for choice in choices)}&q=house:eager")


def test_searches_find_rows_by_names_and_ids_as_they_are_typed(admin_site, ada, cup, tasks):
    own = ada.new_match("me", "house:random")["id"]
    admin_site.do(cup, "start")
    tasks.run()
    assert [match.pk for match in admin_site.rows(Match, q=" ADA ")] == [own]
    assert [match.pk for match in admin_site.rows(Match, q=own.upper())] == [own]
    assert {row.match_id for row in admin_site.rows(LogRow, q=own)} == {own}
    assert len(admin_site.rows(Match, q=cup.pk)) == len(admin_site.rows(Pairing, q="cup")) == 2
    assert [rating.player.name for rating in admin_site.rows(Rating, q="House: Eager")] == ["house:eager"]
    assert admin_site.rows(Match, game="flip", status__exact="active") == admin_site.rows(Tournament, q="no such") == []


def test_pages_reach_every_row_once(admin_site):
    Player.objects.bulk_create(Player(name=f"p{n}", handle=f"p{n}") for n in range(99))
    first, second = (admin_site.page(list_url(Player), p=number).context["cl"] for number in (1, 2))
    assert (first.previous_page, first.next_page, second.previous_page, second.next_page) == (
        None,
        "?p=2",
        "?p=1",
        None,
    )
    assert len({*first.result_list, *second.result_list}) == 100
    assert admin_site.rows(Player, p=10**30) == []
    assert admin_site.get(url_of(Player, "nobody")).status_code == 404


def test_searches_take_addresses_several_names_titles_and_headers(admin_site, ada, bob, cup, tasks):
    own, other = (person.new_match("me", "house:random")["id"] for person in (ada, bob))
    admin_site.do(cup, "start")
    tasks.run()
    for typed in [
        f"https://cards.example/matches/{own}?invite=x#log",
        f"cards.example/matches/{own}/",
        f"/api/v1/matches/{own}/stream",
        f"http://localhost:8000{url_of(Match, own)}",
        "https://cards.example/players/ada",
        "ada house:random",
        "Ada, house:random",
        "house:random vs ADA",
    ]:
        assert [match.pk for match in admin_site.rows(Match, q=typed)] == [own], typed
    assert (
        admin_site.rows(Match, q="ada bob")
        == admin_site.rows(Match, q="http://[")
        == admin_site.rows(Match, q="/players/%00x")
        == []
    )
    assert {row.match_id for row in admin_site.rows(LogRow, q=f"https://cards.example/matches/{other}")} == {other}
    assert len(admin_site.rows(Match, q="cup")) == len(admin_site.rows(Match, q=f"/tournaments/{cup.pk}")) == 2
    assert {each.name for each in admin_site.rows(Player, q="ada bob")} == {"ada", "bob"}
    for typed in (f"Bearer {ada.key}", f'"Authorization: bearer {ada.key}"'):
        assert [key.player.name for key in admin_site.rows(Key, q=typed)] == ["ada"]
        assert [each.name for each in admin_site.rows(Player, q=typed)] == ["ada"]


@pytest.mark.parametrize("value", ["9" * 23, "0001-01-01T00:00:00+14:00"])
def test_a_value_too_large_for_its_column_is_no_error(admin_site, models, value):
    for model in models:
        names = [field.name for field in model._meta.concrete_fields]
        model_admin = admin.site.get_model_admin(model)
        for lookup in (*names, *(f"{name}__gte" for name in names)):
            if model_admin.lookup_allowed(lookup, value) and model._meta.get_field(lookup.split("__")[0]).db_index:
                assert admin_site.get(list_url(model), {lookup: value}).status_code in (200, 302), (model, lookup)
        assert admin_site.get(url_of(model, value)).status_code == 404


def test_a_page_has_the_title_that_the_menu_gives_it_and_times_have_their_zone(admin_site):
    for model, title in [(LogEntry, "Staff actions"), (AccessAttempt, "Wrong passwords"), (LogRow, "Log entries")]:
        page = admin_site.page(list_url(model)).text
        assert re.search(rf"<title>\s*{title} \|", page)
        assert title in re.search(r"<h1.*?</h1>", page, re.DOTALL)[0]
    assert re.search(
        r"\d\d:\d\d UTC</time>", admin_site.page(url_of(Player, Player.objects.get(name="steward").pk)).text
    )
