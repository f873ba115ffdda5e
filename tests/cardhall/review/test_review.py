"""What a review must get right. The large statistics are in `benchmarks.review`."""

import json
from itertools import islice
from random import Random

import pytest

from benchmarks.review.table import Table
from cardhall.referee import Referee
from cardhall.replay import Step, replay
from cardhall.review import Findings, Totals
from cardhall.review.flip import FlipJudge
from cardhall.review.uno import UnoJudge
from cardhall.rules import GAMES
from cardhall.rules.flip.game import Flip

UNO = GAMES["uno"]
EVERY_RULE = {"stacking": "higher", "jump_in": True, "seven_zero": True, "draw_until_playable": True}
TABLES = [
    *(Table(game, 2, {}) for game in GAMES.values()),
    Table(UNO, 4, EVERY_RULE),
    Table(GAMES["uno-flip"], 3, GAMES["uno-flip"].family_rules),
    Table(GAMES["uno-power-grab"], 10, {"force_play": True}),
    Table(Flip, 2, {"identical": "card"}),
]


@pytest.fixture(autouse=True)
def _few_deals(monkeypatch):
    monkeypatch.setattr(UnoJudge, "most_deals", 16)
    monkeypatch.setattr(UnoJudge, "careful_decisions", 3)
    monkeypatch.setattr(FlipJudge, "careful_decisions", 3)


def short_round(table, moves=30):
    table = table._replace(rules={**table.rules, "max_moves": moves})
    return table.play([table.bot("random")] * table.seats, "test")


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_every_move_has_chances_and_every_real_choice_a_verdict(table):
    played = short_round(table)
    review = played.review()
    assert len(review["chances"]) == len(played.entries)
    assert all(sum(chances) == pytest.approx(1, abs=0.006) for chances in review["chances"])
    choices = {
        following.seq - 1: referee.legal(following.seat)
        for (referee, *_), following in zip(played.steps(), played.entries[1:], strict=False)
    }
    assert [each["move"] for each in review["decisions"]] == [move for move, legal in choices.items() if legal[1:]]
    for decision in review["decisions"]:
        assert decision["played"] == played.entries[decision["move"]].action
        assert bool(decision["kind"]) == bool(decision["loss"]) == (decision["best"] != decision["played"])
        assert sorted(decision["losses"]) == (choices[decision["move"]] if decision["kind"] else [])
    for seat in review["seats"]:
        assert 1 / table.seats + seat["play"] + seat["luck"] == pytest.approx(seat["won"], abs=0.001)
    assert sum(seat["play"] for seat in review["seats"]) == pytest.approx(0, abs=0.001)
    assert bool(review["caveats"]) == (table.seats > 2 or bool(table.rules))


@pytest.mark.parametrize("table", [TABLES[0], TABLES[3], TABLES[5]], ids=str)
def test_a_review_made_in_slices_is_the_one_made_at_once(table):
    played, findings = short_round(table), Findings()
    while len(findings.chances) < len(played.entries):
        findings = Findings(**json.loads(json.dumps(vars(findings))))
        *_, game = islice(findings.extend(played.steps()), 7)
    assert findings.review(game) == played.review()


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_two_matches_that_look_the_same_from_a_seat_get_the_same_verdict(table):
    """At each of a seat's moves, the other match swaps in another seed and other hidden cards."""
    played, rng, changed = short_round(table), Random(0), []

    def with_other_secrets():
        told = []
        for referee, entry, version in played.steps():
            told += entry.told_to(0)["events"]
            twin, game = referee.copy(), referee.game
            if not referee.over:
                twin.game = game.sample(0, game.view(0), game.options, told, rng)
            changed.append(twin.game.save()["cards"] != game.save()["cards"])
            yield Step(twin, entry, version)

    findings = Findings()
    list(findings.extend(with_other_secrets(), only=[0]))
    assert all(changed[:-1])
    assert findings.decisions == played.review(only=[0])["decisions"] != []


def verdict(hands, top, action, draw=None, by="player", **state):
    """The judge's verdict on the first move from a position of two-seat UNO, and the chances after it."""
    referee, dealt = Referee.deal(UNO, 2, bytes(32), {"target_score": 1})
    game, free = referee.game, list(UNO.sides[0].deck)

    def take(face):
        return free.pop(next(place for place, card in enumerate(free) if game.side.names[card] == face))

    game.hands = [bytearray(map(take, hand.split())) for hand in hands]
    game.discard, on_top = bytearray([take(top)]), [take(draw)] if draw else []
    game.draw_pile = bytearray(free + on_top)
    game.current, game.phase, game.color, game.kind = 0, "play", game.top.color, game.top.kind
    for name, value in state.items():
        setattr(game, name, value)
    move = {"kind": "move", "seat": 0, "action": action, "by": by}
    first = Step(referee.copy(), dealt._replace(events=[]), 0)
    findings = Findings()
    list(findings.extend([first, *replay(UNO, 2, b"", {}, [move], resume=referee)]))
    return findings.decisions[0], findings.chances[-1]


@pytest.mark.parametrize(
    ("hand", "action", "state", "kind", "best"),
    [
        ("red-1 red-2", "play red-1", {}, "did not call UNO", "uno"),
        ("red-1 blue-2 green-3", "play red-1", {"exposed": 1}, "missed a catch", "catch"),
        ("red-1", "draw", {}, "drew instead of playing", "play red-1"),
        ("wild red-1", "play wild red uno", {}, "played a wild too early", "play red-1 uno"),
        ("wild blue-1 blue-2", "play wild green", {}, "named the wrong colour", "play wild blue"),
    ],
)
def test_a_plain_mistake_is_named_and_priced(hand, action, state, kind, best):
    other = "yellow-4" if state else "yellow-4 yellow-6 green-7 blue-8"
    decision, _ = verdict([hand, other], "red-5", action, **state)
    assert (decision["kind"], decision["best"].endswith(best)) == (kind, True)
    assert decision["loss"] > 0.03


def test_a_good_move_that_turns_out_badly_is_not_blamed():
    hand, action = "red-1 blue-5", "play red-1 uno"
    (lucky, safe), (unlucky, lost) = (verdict([hand, other], "red-3", action) for other in ("green-9", "red-9"))
    assert lucky == unlucky
    assert (unlucky["loss"], lost[0] < 0.1 < safe[0]) == (0, True)


def test_a_bad_move_that_turns_out_well_is_still_blamed():
    assert verdict(["red-1", "green-9 green-8"], "red-3", "draw", draw="red-skip")[0]["loss"] > 0.1


@pytest.mark.parametrize("card", ["red-1", "red-2"])
def test_either_of_two_equal_moves_is_no_mistake(card):
    assert verdict(["red-1 red-2 blue-7 green-8", "green-9 blue-4 blue-6"], "red-3", f"play {card}")[0]["loss"] == 0


def test_a_default_move_is_put_down_to_the_clock():
    assert verdict(["red-1", "green-9 green-8"], "red-3", "draw", by="clock")[0]["kind"] == "ran out of time"


def test_totals_put_the_costliest_kind_first_with_its_worst_example():
    def kind(name, loss, move):
        return {"kind": name, "count": 2, "loss": loss, "move": move, "best": "pass", "worst": loss / 2}

    totals = Totals()
    totals.add({"decisions": 4, "kinds": [kind("one", 0.3, 1), kind("other", 0.1, 2)]}, {"file": "a"})
    totals.add({"decisions": 6, "kinds": [kind("other", 0.4, 3)]}, {"file": "b"})
    assert (totals.decisions, totals.loss) == (10, 0.08)
    assert [(each["kind"], each["count"], each["example"]["file"]) for each in totals.kinds] == [
        ("other", 4, "b"),
        ("one", 2, "a"),
    ]
