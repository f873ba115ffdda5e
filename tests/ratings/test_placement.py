import re
from collections import Counter
from itertools import combinations

import pytest
from django.db import transaction

from common import limits
from games.models import Match
from players.models import Player
from players.services.house import add_if_missing
from ratings import matchmaker, selectors
from ratings.models import Ladder, LadderBudget, LadderMatch, Strength
from ratings.pairing import GameField, choose_pairs
from ratings.services import placement
from tests.support.hosting import host, upload
from tests.support.sandbox import STARTER


def lineups():
    """Of the matches that someone's bot is in."""
    everyone = [{seat.name for seat in match.seat_states} for match in Match.objects.all()]
    return [names for names in everyone if not all(name.startswith("house:") for name in names)]


def lose_all(hall, *names):
    for match in hall.live():
        hall.resign(match, next(seat.name for seat in match.seat_states if seat.name in names))


def found_league():
    Ladder.objects.update_or_create(game="flip", defaults={"league_founded": True})


@pytest.mark.slow
def test_house_bots_are_placed_and_then_the_ladder_is_quiet(ladder, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(matchmaker, "HOUSE_MATCHES", 10)
    found_league()
    for _ in range(20):
        ladder.wait(2)
    rows = {row["player"]: row for row in ladder.api.all("/ratings", game="flip")}
    assert {row["placed"] for row in rows.values()} == {True}
    assert rows["house:eager"]["strength"] == {"value": 1500, "low": 1500, "high": 1500}
    played = Match.objects.filter(rated=True, status="finished").count()
    ladder.wait(3600)
    assert Match.objects.count() == played
    with django_assert_num_queries(1):
        placement.sweep()


def test_only_a_bot_that_asked_and_is_online_is_dealt_matches(ladder, settings):
    ladder.bots("shy")
    ladder.bots("away", online=False, ladder=True)
    ladder.wait(6, "shy")
    assert not Match.objects.exists()  # nor do the house bots play each other, without a league
    settings.LADDER_CORES = 0
    ladder.wait(6, "shy", "away")
    assert lineups() == []
    settings.LADDER_CORES = 1
    ladder.wait(6, "shy", "away")
    assert all("away" in names and "shy" not in names for names in lineups())
    assert lineups()
    assert {match.rated for match in Match.objects.all()} == {True}


def test_a_new_version_is_placed_afresh(ladder, bob, monkeypatch):
    monkeypatch.setattr(matchmaker, "matches_wanted", lambda *_: 0)
    ladder.bots("aa", owner=bob, ladder=True, version="1")
    for version in ("1", "2"):
        bob.ok("PATCH", "/bots/aa", {"version": version})
        for _ in range(2):
            ladder.wait(6, "aa")
        assert {seat.version for match in ladder.live() for seat in match.seat_states} == {"", version}
        lose_all(ladder, "aa")
    ladder.wait(1)
    assert [each["version"] for each in ladder.get("/players/aa")["versions"]] == ["2", "1"]


def test_one_owners_bots_never_meet_and_share_a_daily_quota(ladder, bob, monkeypatch, visit):
    monkeypatch.setattr(limits, "LADDER_MATCHES_PER_DAY", 12)
    names = ("aa", "bb", "cc")
    ladder.bots(*names, owner=bob, ladder=True)
    for step in range(8):
        bob.ok("PATCH", "/bots/aa", {"version": str(step)})
        ladder.wait(6, *names)
        lose_all(ladder, *names)
    assert [len(seated & set(names)) for seated in lineups()] == [1] * 12
    assert "has had a day's ladder matches" in visit().read("/players/aa")
    ladder.wait(86_400, *names)
    assert LadderMatch.objects.filter(player__kind="bot").count() == len(ladder.live()) > 0


@pytest.fixture
def hosted(ladder, monkeypatch):
    """Marks bots as hosted, for tests that choose their matches and never play them."""

    def mark(*names, **settings):
        ladder.bots(*names, **settings)
        Player.objects.filter(name__in=names).update(hosted=True)

    def entrants():
        return {game: list(Player.objects.exclude(kind="person").filter(is_active=True)) for game in ("uno", "flip")}

    monkeypatch.setattr(selectors, "entrants", entrants)
    return mark


def next_pairs(*names):
    ladders = [
        GameField(game, players, [each for each in players if each.name in names])
        for game, players in selectors.entrants().items()
    ]
    return choose_pairs(ladders, dict.fromkeys(Player.objects.filter(kind="bot").values_list("pk", flat=True), 99), 99)


def test_a_newcomer_meets_the_whole_field_evenly_in_its_first_game_first(ladder, hosted, bob):
    hosted("new", "sibling", owner=bob)
    hosted("aa", "bb")
    ladder.bots("remote", ladder=True)
    pairs = next_pairs("new")
    assert {pair.game for pair in pairs} == {"uno"}
    house = set(Player.objects.filter(kind="house").values_list("name", flat=True)) - {"house:random"}
    assert Counter(pair.opponent.name for pair in pairs[: 2 * (len(house) + 2)]) == dict.fromkeys(
        {"aa", "bb", *house}, 2
    )
    assert not {"sibling", "remote"} & {pair.opponent.name for pair in pairs}


def test_a_newcomer_is_placed_first_in_the_game_that_most_bots_play(hosted):
    hosted("new", "aa")
    entrants = selectors.entrants()
    entrants["uno"] = [each for each in entrants["uno"] if each.name != "aa"]
    new = Player.objects.get(name="new")
    ladders = [GameField(game, players, [new]) for game, players in entrants.items()]
    assert [pair.game for pair in choose_pairs(ladders, {new.pk: 3}, 99)] == ["flip"] * 3


def test_newcomers_meet_each_other_as_often_as_the_house_while_that_is_being_placed_too(hosted):
    hosted(*(names := ("aa", "bb", "cc")))
    everyone = selectors.entrants()["uno"]
    ladder, room = GameField("uno", everyone, everyone), {each.pk: 999 for each in everyone if each.is_bot}
    pairs = [pair for _ in range(150) for pair in choose_pairs([ladder], room, 0.01)]
    met = Counter(frozenset((pair.player.name, pair.opponent.name)) for pair in pairs)
    assert min(met[frozenset(pair)] for pair in combinations(names, 2)) >= met[frozenset(("aa", "house:eager"))] - 1 > 0


def test_a_house_bot_that_searches_waits_while_an_upload_is_being_placed(hosted):
    hosted("new")
    add_if_missing("house:master")
    everyone = selectors.entrants()["uno"]
    new, master = (Player.objects.get(name=name) for name in ("new", "house:master"))
    for unplaced, dealt in (([new, master], False), ([master], True)):
        ladder = GameField("uno", everyone, unplaced)
        ladder.slow = {master.name}
        assert bool(choose_pairs([ladder], {new.pk: 0}, 1)) is dealt


def test_strengths_are_fitted_again_when_a_bot_leaves_the_field(ladder, hosted, monkeypatch):
    ladder.bots("aa", "bb")
    ladder.rated_match("aa", "bb", game="flip")
    Player.objects.filter(name="aa").update(hosted=True)
    monkeypatch.setattr(placement, "choose_pairs", lambda *_: [])
    Ladder.objects.update(revision=99)
    ladder.wait(6)
    assert Strength.objects.get(in_field=True).player.name == "aa"
    Player.objects.filter(name="aa").update(hosted=False)
    for _ in range(2):
        ladder.wait(6)
    assert not Strength.objects.filter(in_field=True).exists()


def test_a_hosted_bot_in_a_tournament_plays_one_ladder_match_at_a_time(ladder):
    ladder.bots("aa", "bb")
    ladder.start("aa", "bb", matches_per_pairing=1)
    Player.objects.filter(name="aa").update(hosted=True)
    bots = list(Player.objects.filter(kind="bot").order_by("name"))
    with transaction.atomic():
        assert placement._lock_bots(bots) == {bots[0].pk: 1, bots[1].pk: 0}


def test_an_owner_with_many_bots_gets_no_more_of_the_cpu(ladder, bob, monkeypatch):
    monkeypatch.setattr(selectors, "unplaced", lambda entrants: {"flip": [p for p in entrants["flip"] if p.is_bot]})
    many = [f"many{number}" for number in range(5)]
    ladder.bots(*many, owner=bob, ladder=True)
    ladder.bots("single", ladder=True)
    for _ in range(2):
        ladder.wait(2, *many, "single")
    dealt = Counter(LadderMatch.objects.values_list("player__owner__name", flat=True))
    assert dealt["bob"] > 1
    assert abs(dealt["bob"] - dealt["owner-of-single"]) <= 1


def test_a_tournament_finds_room_and_then_has_the_bot_to_itself(ladder):
    ladder.bots("aa", ladder=True, max_matches=3)
    for _ in range(3):
        ladder.wait(2, "aa")
    assert len(ladder.live()) == 2
    path = ladder.start("aa", "house:eager", matches_per_pairing=1)
    (cup_match,) = ladder.live(path)
    for match in ladder.live():
        if match != cup_match:
            ladder.resign(match, "aa")
    for _ in range(3):
        ladder.wait(2, "aa")
    assert ladder.live() == [cup_match]


@pytest.mark.parametrize(("tournament", "share"), [(False, 0.05), (True, 0.01)])
def test_matches_stay_within_the_share_of_cpu_which_shrinks_beside_a_tournament(ladder, settings, tournament, share):
    settings.LADDER_CORES = 0.05
    found_league()
    if tournament:
        ladder.bots("aa", "bb")
        ladder.start("aa", "bb", matches_per_pairing=1)
    for _ in range(20):
        ladder.wait(1)
    costs = list(LadderMatch.objects.exclude(revision=None).values_list("seconds", "match__worker_ms"))
    assert costs
    assert all(seconds > worker_ms / 1000 > 0 for seconds, worker_ms in costs)
    assert sum(seconds for seconds, _ in costs) <= 20 * share - min(0, LadderBudget.objects.get().seconds)
    assert LadderBudget.objects.get().seconds > -0.5


def test_workers_that_are_behind_are_dealt_no_more(ladder, settings):
    settings.LADDER_CORES = 0.05
    found_league()
    for _ in range(20):
        ladder.time.passes(1)
        placement.sweep()
    assert 0 < Match.objects.count() <= 4


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_an_upload_is_placed_with_no_client_unless_its_owner_says_not(ladder, bob, visit, monkeypatch):
    monkeypatch.setattr(matchmaker, "FEWEST_MATCHES", 12)
    monkeypatch.setattr(matchmaker, "HOUSE_MATCHES", 12)
    monkeypatch.setattr(matchmaker, "TARGET_MARGIN", 400)
    monkeypatch.setattr(matchmaker, "SHARED_MARGIN", 300)
    host(bob, ladder.tasks, "keen")
    host(bob, ladder.tasks, "shy", ladder=False)
    assert {bot["name"]: bot["ladder"] for bot in bob.all("/bots")} == {"keen": True, "shy": False}
    assert "Being placed: 0 matches" in visit().read("/players/keen")
    for version in ("#1", "#2"):
        for _ in range(25):
            ladder.wait(6)
        (row,) = ladder.get("/players/keen")["ratings"]
        assert (row["version"], row["placed"], ladder.live()) == (version, True, [])
        assert "Being placed" not in visit().read("/players/keen")
        upload(bob, "keen", f"{STARTER}\n# after {version}")
        ladder.tasks.run()
    newest_against_the_last = r'name="first"[^>]*>\s*<option value="3">.*name="second".*<option value="2" selected>'
    assert re.search(newest_against_the_last, visit(bob).read("/bots/keen"), re.S)
    assert "Start a duel" not in visit(bob).read("/bots/shy")
    assert all("keen" in names and "shy" not in names for names in lineups())
    assert all(match.unattended and match.low_priority for match in Match.objects.filter(rated=True))


def test_the_settings_page_turns_the_ladder_on_and_off(ladder, bob, visit):
    ladder.bots("aa", owner=bob)
    owner = visit(bob)
    for ticked in ({"ladder": "on"}, {}):
        owner.post("/bots/aa/settings", owner.form("/bots/aa/settings", max_matches=8, accepts="owner", **ticked))
        assert bob.ok("GET", "/bots/aa")["ladder"] is bool(ticked)
