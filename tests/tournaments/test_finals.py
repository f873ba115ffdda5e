from datetime import timedelta

from django.utils import timezone

from tests.support.clients import problem

BOTS = ["aa", "bb", "cc", "dd"]


def final_of(hall, qualifier, top=2, **terms):
    return hall.open(format="knockout", qualify={"from": qualifier.split("/")[-1], "top": top}, **terms)


def test_a_final_starts_by_itself_with_the_best_seeded_as_they_qualified(hall):
    hall.bots(*BOTS)
    league = hall.start(*BOTS, matches_per_pairing=1)
    final = final_of(hall, league, top=3)
    assert hall.get(final)["qualify"] == {"from": league.split("/")[-1], "top": 3}
    problem(hall.organiser.post(f"{final}/start"), 409, "conflict")
    problem(hall.clients["aa"].post(f"{final}/entries", json={"bot": "aa"}), 409, "conflict")
    hall.wait(1)
    assert hall.get(final)["status"] == "open"
    hall.play_out(league, BOTS[::-1])
    assert (hall.get(final)["status"], hall.get(final)["entrants"]) == ("running", ["dd", "cc", "bb"])


def test_a_final_of_a_finished_tournament_starts_at_once_or_at_its_time_without_the_withdrawn(hall):
    hall.bots(*BOTS)
    league = hall.start(*BOTS, matches_per_pairing=1)
    hall.organiser.ok("DELETE", f"{league}/entries/aa")
    hall.play_out(league, BOTS)
    assert next(iter(hall.standings(league))) == "aa"
    now, later = final_of(hall, league), final_of(hall, league, starts_at=str(timezone.now() + timedelta(seconds=9)))
    hall.wait(1)
    assert (hall.get(now)["entrants"], hall.get(later)["status"]) == (["bb", "cc"], "open")
    hall.wait(8)
    assert hall.get(later)["status"] == "running"


def test_a_final_waits_for_the_matches_that_were_in_play_at_the_end_time(hall):
    hall.bots(*BOTS)
    league = hall.start(*BOTS, matches_per_pairing=1, ends_at=str(timezone.now() + timedelta(seconds=5)))
    final = final_of(hall, league)
    hall.wait(5)
    assert (hall.get(league)["status"], hall.get(final)["status"]) == ("finished", "open")
    hall.play_out(league, BOTS[::-1])
    hall.wait(1)
    assert hall.get(final)["entrants"] == ["dd", "cc"]


def test_cancelling_a_tournament_cancels_the_finals_that_wait_for_it(hall):
    league = hall.open()
    semi = final_of(hall, league)
    final = final_of(hall, semi)
    hall.organiser.ok("POST", f"{league}/cancel")
    hall.tasks.run()
    assert [hall.get(path)["status"] for path in (semi, final)] == ["cancelled"] * 2


def test_a_final_that_could_never_be_played_is_refused(hall, bob):
    league = hall.open()
    final, qualify = final_of(hall, league), {"from": league.split("/")[-1], "top": 4}
    terms = {"name": "Final", "game": "flip", "format": "knockout", "qualify": qualify}
    for response, field in [
        (bob.post("/tournaments", json=terms), "qualify.from"),
        (hall.organiser.post("/tournaments", json=terms | {"entrants": ["house:eager"]}), "qualify"),
        (hall.organiser.post("/tournaments", json=terms | {"format": "duel"}), "qualify.top"),
        (hall.organiser.post("/tournaments", json=terms | {"qualify": qualify | {"top": 1}}), "qualify.top"),
        (hall.organiser.post("/tournaments", json=terms | {"hosted_only": True}), "hosted_only"),
        (hall.organiser.patch(league, json={"qualify": qualify}), "qualify.from"),
        (hall.organiser.patch(league, json={"qualify": {"from": final.split("/")[-1], "top": 2}}), "qualify.from"),
    ]:
        assert list(problem(response, 400, "invalid")["errors"]) == [field]


def test_a_yardstick_moves_no_ones_rank_and_takes_no_place_in_a_final(hall, submit):
    submit("rex"), submit("max")
    terms = {"options": {"target_score": 1}, "matches_per_pairing": 1, "hosted_only": True}
    path = hall.start("rex", "max", "house:tactician", **terms)
    rows = hall.api.all(f"{path}/standings")
    assert [(row["rank"], row["yardstick"]) for row in rows] == [(1, True), (1, False), (2, False)]
    final = hall.open(format="knockout", options={"max_moves": 2}, qualify={"from": path.split("/")[-1], "top": 2})
    hall.wait(1)
    assert hall.get(final)["entrants"] == [row["player"] for row in rows[1:]]
