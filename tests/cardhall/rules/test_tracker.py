"""What a seat can work out beyond the cards that it saw. The conformance suite checks those over whole matches."""

from collections import Counter
from random import Random

import pytest

from cardhall.bots.match import BotMatch
from cardhall.rules import GAMES, tell
from cardhall.rules.matching import bits
from cardhall.rules.uno.recall import Recall
from tests.cardhall.rules.matches import matches
from tests.cardhall.rules.positions import classic, flip, play, uno_flip

FITS_RED_7 = {name for name, face in GAMES["uno"].faces.items() if face.color in (None, "red") or face.kind == "7"}


def tracker(game, seat, events):
    return game.tracker(seat, game.options).after(tell(events, seat), game.view(seat))


def moves(game, *actions):
    return [event for action in actions for event in game.apply(game.to_act[0], action)]


def test_after_its_own_flip_a_seat_knows_the_hand_that_it_saw_the_backs_of():
    game, events = GAMES["uno-flip"].start(2, (2).to_bytes(32))
    while True:
        seat = game.to_act[0]
        backs, action = game.view(seat)["backs"][1 - seat], game.legal(seat)[-1]
        events += game.apply(seat, action)
        if "-flip" in action:
            break
    known, rng = tracker(game, seat, events), Random(0)
    assert sorted(face for (face,) in known.hand(1 - seat)) == backs
    assert all(sorted(known.sample(rng).view(1 - seat)["hand"]) == backs for _ in range(80))


def test_a_back_narrows_its_card_to_the_fronts_that_the_deck_pairs_it_with():
    game = uno_flip("red-9", "blue-1/purple-skip-everyone")
    light, dark = game.sides
    fronts = {light.names[card] for card in bits(dark.masks["purple-skip-everyone"])}
    assert tracker(game, 0, []).hand(1) == [fronts]


def test_under_force_play_a_seat_that_draws_and_passes_holds_nothing_playable():
    game = classic("red-7 blue-1 blue-2", "green-1 green-2", draw="green-3", options={"force_play": True})
    events = moves(game, "play red-7", "draw", "pass")
    assert all(faces.isdisjoint(FITS_RED_7) for faces in tracker(game, 0, events).hand(1))


def test_without_force_play_a_draw_says_nothing():
    game = classic("red-7 blue-1 blue-2", "green-1 green-2", draw="green-3")
    events = moves(game, "play red-7", "draw", "pass")
    assert all("wild" in faces for faces in tracker(game, 0, events).hand(1))


def test_a_draw_until_playable_ends_on_its_only_playable_card():
    game = classic("red-7 blue-1 blue-2", "green-1", draw="green-3 red-2", options={"draw_until_playable": True})
    events = moves(game, "play red-7", "draw", "pass")
    old, misfit, last = tracker(game, 0, events).hand(1)
    assert ("wild" in old, misfit.isdisjoint(FITS_RED_7), last <= FITS_RED_7) == (True, True, True)


@pytest.mark.parametrize(("held", "reds"), [("red-1 blue-2", {1, 2}), ("blue-1 blue-2", {0})])
def test_the_whole_table_learns_from_a_verdict(held, reds):
    game = classic("red-7 green-1 green-2", f"wild-draw-four {held}", "green-3", draw="yellow-1 " * 2)
    events = moves(game, "play red-7", "play wild-draw-four blue", "challenge")
    known, rng = tracker(game, 0, events), Random(0)
    hands = [known.sample(rng).view(1)["hand"][:2] for _ in range(200)]
    assert {sum(face.startswith("red") for face in hand) for hand in hands} == reds


def test_a_hand_that_was_passed_on_is_known_wherever_it_goes():
    game = classic("red-7 blue-1 blue-2", "red-0 green-1 green-2", "green-3", options={"seven_zero": True})
    start = game.view(0)
    known = game.tracker(0, game.options).after([{"type": "hand_received", "faces": start["hand"]}], start)
    known = known.after(tell(moves(game, "play red-7 2", "play red-0"), 0), game.view(0))
    assert (known.hand(0), known.hand(1)) == ([{"blue-1"}, {"blue-2"}], [{"green-3"}])


def test_the_draw_pile_after_a_reshuffle_is_the_discards():
    game = classic("red-1 red-2 blue-1", "red-3 blue-2 blue-3")
    game.hands[1] += game.draw_pile
    game.draw_pile.clear()
    events = [
        {"type": "reshuffled", "count": 0, "top": "red-7"},
        *moves(game, "play red-1", "play red-3", "play red-2", "draw"),
    ]
    assert tracker(game, 0, events).draw_pile() == [{"red-7", "red-1", "red-3"}] * 2


def test_a_hand_that_a_bot_has_sorted_loses_nothing():
    game = classic("wild-draw-four blue-1 green-3", "yellow-9 red-9")
    events = play(game, "play wild-draw-four blue", "challenge")
    view = game.view(1)
    view["hand"].sort()
    assert game.tracker(1, game.options).after(events, view).hand(0) == [{"blue-1"}, {"green-3"}]


def test_flips_tracker_lists_the_cards_under_a_deck():
    game = flip(["6h", "2c"], ["7c", "7d"], ["3c 4c", "3d 4d 5d 6d 9d"])
    game.rows[1] += game.decks[1][:3]
    start = [{"type": "laid", "seat": seat, "card": card} for seat, card in enumerate(["7c", "7d"])]
    known = tracker(game, 0, start + game.apply(0, "flip"))
    assert known.deck(1)[-2:] == [{"7c"}, {"7d"}]
    assert known.unseen()["joker"] == 4


@pytest.mark.parametrize("slug", ["uno-flip", "uno-power-grab", "uno"])
def test_true_events_never_contradict_each_other(slug):
    """The tracker would hide that, by falling back on the view."""
    for number, match in enumerate(matches(slug)):
        game, seat = match.dealt, number % match.dealt.seats
        for after, events in [(game, match.deal_events), *((move.after, move.events) for move in match.moves)]:
            told = tell(events, seat)
            starts = [place for place, event in enumerate(told) if event["type"] == "round_started"]
            if starts:
                told = told[starts[-1] :]
                recall = Recall(game.sides, seat, game.options, told, after.view(seat))
            recall.read(told)
            recall.copy().see(after.view(seat))


def test_a_bots_tracker_reads_each_entry_once_however_many_samples_it_takes(monkeypatch):
    read, real = Counter(), Recall.read
    monkeypatch.setattr(Recall, "read", lambda self, events: read.update(map(id, events)) or real(self, events))
    table, turns = BotMatch(GAMES["uno-flip"], 2, bytes(32), {}), []
    referee = table.referee
    while len(turns) < 8:
        seat = referee.to_act[0]
        if seat == 0:
            turns.append(table.turn(0))
            assert all(turns[-1].sample().view(0) == turns[-1].view for _ in range(3))
        table.move(seat, referee.legal(seat)[-1])
    assert set(read.values()) == {1}
    assert turns[0].sample().view(0) == turns[0].view
