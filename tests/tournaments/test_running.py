from collections import Counter
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from common import enqueue, limits
from games.models import Match
from games.services import house_moves, maintenance
from tournaments.formats import round_robin
from tournaments.services import dealing, results, runner
from workflows.matches import count

SHORT = {"max_moves": 6}


def statuses(hall, path):
    return Counter(pairing["status"] for pairing in hall.api.all(f"{path}/pairings"))


def test_a_house_round_robin_finishes_once_though_every_task_runs_twice(hall):
    path = hall.open("house:random", "house:eager", "house:tactician", game="flip")
    hall.organiser.ok("POST", f"{path}/start")
    hall.tasks.run(times=2)
    assert (hall.get(path)["status"], hall.get(path)["progress"]) == ("finished", {"done": 6, "total": 6})
    assert Match.objects.filter(rated=True, status="finished").count() == 6
    assert sum(row["points"] for row in hall.standings(path).values()) == 6
    assert all(row["strength"]["low"] < row["strength"]["high"] for row in hall.standings(path).values())
    assert len(hall.api.all("/ratings/ledger", game="flip")) == 12


def test_the_sweep_alone_finishes_a_tournament_whose_tasks_are_all_lost(hall, monkeypatch):
    monkeypatch.setattr(
        enqueue, "_send", lambda *message: message[0] == "games.play_house" and hall.tasks.send(*message)
    )
    path = hall.start("house:random", "house:eager", options=SHORT)
    assert not Match.objects.exists()
    for _ in range(3):
        hall.wait(1)
    assert hall.get(path)["status"] == "finished"


def test_it_starts_at_its_time_or_is_cancelled_for_want_of_entrants(hall):
    soon = (timezone.now() + timedelta(minutes=1)).isoformat()
    full = hall.open("house:random", "house:eager", options=SHORT, starts_at=soon)
    lonely = hall.open("house:random", starts_at=soon)
    hall.wait(59)
    assert hall.get(full)["status"] == "open"
    hall.wait(1)
    assert (hall.get(full)["status"], hall.get(lonely)["status"]) == ("finished", "cancelled")
    assert "fewer than two" in hall.get(lonely)["note"]


def test_no_bot_gets_more_than_max_matches_and_one_place_is_kept_for_challengers(hall, bob):
    hall.bots("small", max_matches=2)
    hall.bots("public", max_matches=4, accepts="anyone")
    hall.start("small", "public", "house:eager", matches_per_pairing=9)
    seated = Counter(seat_state.name for match in hall.live() for seat_state in match.seat_states)
    assert (seated["small"], seated["public"]) == (2, 3)
    assert bob.new_match("me", "public")["status"] == "active"


def test_a_slow_bot_holds_up_no_one_elses_matches(hall, monkeypatch):
    monkeypatch.setattr(dealing, "_LOOK_AHEAD", 2)
    hall.bots("slow", max_matches=1)
    path = hall.start("slow", "house:eager", "house:random", matches_per_pairing=8, options={"max_moves": 60})
    hall.wait(1)
    assert hall.standings(path)["house:eager"]["played"] == 8
    assert statuses(hall, path) == {"played": 8, "playing": 1, "pending": 15}


def test_a_big_tournament_takes_turns_with_a_small_one_for_a_bot(hall):
    hall.bots("rex", max_matches=1)
    big = hall.start("rex", "house:eager", matches_per_pairing=100)
    hall.time.passes(0.1)
    small = hall.start("rex", "house:random", matches_per_pairing=2)
    for _ in range(5):
        hall.time.passes(0.1)
        hall.resign(*hall.live(), "rex")
        hall.tasks.run()
    assert (hall.get(small)["status"], hall.get(big)["progress"]["done"]) == ("finished", 3)


def test_a_tournament_keeps_only_a_few_house_matches_in_play_and_the_quick_go_first(hall):
    path = hall.open("house:searcher", "house:eager", "house:random", matches_per_pairing=1000)
    hall.organiser.ok("POST", f"{path}/start")
    runner.run_due()
    assert len(hall.live()) == dealing.WORKER_LOAD
    assert {seat_state.name for match in hall.live() for seat_state in match.seat_states} == {
        "house:eager",
        "house:random",
    }


def test_a_small_tournament_of_house_bots_is_counted_once_half_of_its_matches_have_ended(hall):
    path = hall.open("house:eager", "house:random", matches_per_pairing=8, options=SHORT)
    hall.organiser.ok("POST", f"{path}/start")
    runner.run_due()
    plays, counts = [args for task, args, _ in hall.tasks.sent if task == "games.play_house"], []
    hall.tasks.sent.clear()
    for args in plays:
        house_moves.play(*args)
        counts.append(any(task == "workflows.count" for task, *_ in hall.tasks.sent))
    assert counts == [False] * 3 + [True] * 5
    hall.tasks.run()


def test_a_batch_takes_the_same_few_queries_whatever_its_size(hall):
    hall.bots("aa", "bb", max_matches=20)
    hall.start("aa", "bb", matches_per_pairing=45)
    counts = []
    for batch in (1, 1, 15):
        for match in hall.live()[:batch]:
            hall.resign(match, "bb")
        with CaptureQueriesContext(connection) as queries:
            count("uno-flip")
            runner.run_due()
        counts.append(len(queries))
    assert counts[1] == counts[2] < 50


def test_an_idle_sweep_only_looks(hall, django_assert_num_queries):
    hall.start("house:random", "house:eager", options=SHORT)
    hall.wait(5)
    with django_assert_num_queries(9):
        hall.tasks.tick()


def test_an_offline_bot_gets_a_grace_and_then_loses_by_walkover(hall):
    hall.bots("away", "gone", online=False)
    path = hall.start("away", "gone", "house:eager", matches_per_pairing=1)
    hall.wait(29)
    assert statuses(hall, path) == {"pending": 3}
    hall.wait(1)
    table = {name: (row["points"], row["absences"]) for name, row in hall.standings(path).items()}
    assert table == {"house:eager": (2, 0), "away": (0, 2), "gone": (0, 2)}
    assert hall.get(path)["status"] == "finished"
    assert not Match.objects.exists()
    assert hall.api.all("/ratings", game="uno-flip") == []


def test_grace_does_not_run_while_the_server_is_down(hall):
    hall.bots("away", online=False)
    path = hall.start("away", "house:eager")
    hall.time.passes_while_down(600)
    hall.tasks.tick()
    hall.wait(20)
    assert statuses(hall, path) == {"pending": 2}
    hall.wait(1, "away")
    assert statuses(hall, path) == {"playing": 2}


def test_once_cards_are_dealt_a_forfeit_is_rated(hall):
    hall.bots("mute", max_matches=1)
    path = hall.start("mute", "house:eager")
    for _ in range(6):
        hall.wait(25)
    assert statuses(hall, path) == {"played": 1, "walkover": 1}
    assert Match.objects.get().result["ending"] == "forfeit"
    assert [row["after"] for row in hall.api.all("/ratings/ledger", player="mute")] == [1468]


def test_a_table_plays_on_without_one_who_is_absent(hall):
    hall.bots("aa", "bb")
    hall.bots("away", online=False)
    path = hall.start("aa", "bb", "away", table_size=3, matches_per_pairing=1)
    hall.wait(30, "aa", "bb")
    hall.play_out(path, ["bb", "aa"])
    assert {name: row["points"] for name, row in hall.standings(path).items()} == {"bb": 1, "aa": 0.5, "away": 0}


def test_a_withdrawn_bot_plays_out_what_it_was_dealt_and_a_retired_one_resigns(hall, bob):
    (shy,) = hall.bots("shy", max_matches=1)
    hall.bots("old", owner=bob, max_matches=1)
    first, second = (hall.start(name, "house:eager", matches_per_pairing=3) for name in ("shy", "old"))
    later = hall.open("old")
    shy.ok("DELETE", f"{first}/entries/shy")
    bob.ok("DELETE", "/bots/old")
    hall.tasks.run()
    assert statuses(hall, first) == {"playing": 1, "walkover": 2}
    assert statuses(hall, second) == {"played": 1, "walkover": 2}
    assert hall.standings(second)["old"]["withdrawn"]
    assert hall.get(later)["entrants"] == []


def test_a_cancel_or_an_end_time_deals_no_more_but_dodges_no_loss(hall):
    hall.bots("aa", "bb", max_matches=1)
    cancelled = hall.start("aa", "house:eager", matches_per_pairing=5)
    timed = hall.start("bb", "house:eager", ends_at=(timezone.now() + timedelta(seconds=5)).isoformat())
    hall.organiser.ok("POST", f"{cancelled}/cancel")
    hall.wait(5)
    assert (hall.get(cancelled)["status"], hall.get(timed)["status"]) == ("cancelled", "finished")
    for path, name in ((cancelled, "aa"), (timed, "bb")):
        assert hall.play_out(path, ["house:eager", name])["progress"] == {"done": 1, "total": 1}
        assert hall.standings(path)[name]["losses"] == 1
        assert len(hall.api.all("/ratings/ledger", player=name)) == 1


def test_a_fault_is_played_again_a_bounded_number_of_times_and_costs_no_one(hall):
    hall.bots("aa", "bb")
    path = hall.start("aa", "bb", matches_per_pairing=1)
    while live := hall.live():
        maintenance.void(live[0].id, Match.VoidReason.FAULT)
        hall.tasks.run()
    assert Match.objects.count() == results.MOST_DEALS
    assert (hall.get(path)["status"], statuses(hall, path)) == ("finished", {"void": 1})
    assert hall.standings(path)["aa"]["played"] == 0
    assert hall.api.all("/ratings/ledger") == []


def test_a_tournament_that_breaks_holds_up_no_other(hall, monkeypatch):
    monkeypatch.setattr(round_robin.RoundRobinFormat, "next_stage", lambda *_: 1 / 0)
    broken = hall.start("house:random", "house:eager", options=SHORT)
    sound = hall.start("house:random", "house:eager", format="swiss", options=SHORT)
    assert (hall.get(broken)["status"], hall.get(sound)["status"]) == ("running", "finished")


def test_one_owners_bots_and_owners_past_their_quota_play_unrated(hall, bob, monkeypatch):
    monkeypatch.setattr(limits, "RATED_MATCHES_PER_DAY", 3)
    hall.bots("twin1", "twin2", owner=bob)
    hall.bots("rival")
    path = hall.start("twin1", "twin2", "rival")
    reasons = Counter(match["unrated_reason"] for match in hall.api.all("/matches", tournament=path.split("/")[-1]))
    assert sorted((count, reason and "one owner" in reason) for reason, count in reasons.items()) == [
        (1, False),
        (2, True),
        (3, None),
    ]
