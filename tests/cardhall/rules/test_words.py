"""The log, a turn and the rules in words."""

import re

import pytest

from cardhall.bots.match import BotMatch
from cardhall.rules import GAMES, OPEN, rules_text, tell
from cardhall.rules.narrator import Narrator
from cardhall.rules.words import Position, words_of
from tests.cardhall.rules.matches import matches, moves

NAMES = ["Ada", "Bob", *(f"Seat {seat}" for seat in range(2, 10))]
# The table shows what these tell, or another sentence does.
SILENT = {"refilled", "chose", "beat_resolved", "backs_seen", "draw_back_seen", "hand_turned", "hand_received"}


def entry(*events, **fields):
    return {"kind": "move", "seat": 0, "action": None, "by": "player", "events": events} | fields


@pytest.mark.parametrize("slug", GAMES)
def test_every_event_has_a_sentence(slug):
    narrator, silent = Narrator(GAMES[slug], NAMES, own=0), set()
    for match in matches(slug):
        for events in (match.deal_events, *(move.events for move in match.moves)):
            told = tell(events, OPEN)
            silent |= {event["type"] for event in told if not narrator.words.sentence(event)}
            text = narrator.text(entry(*told))
            assert text[0].isupper()
            assert text[-1] in ".!"
            assert not any(wrong in text for wrong in ("{", "None", "Ada"))
    assert silent <= SILENT | {"match_ended"}


def test_a_lost_challenge_is_one_draw():
    drew = {"type": "drew", "seat": 0, "faces": None}
    challenged = {"type": "challenged", "seat": 0, "target": 1, "guilty": False, "color": "red"}
    told = Narrator(GAMES["uno"], NAMES, own=1).text(entry(challenged, drew | {"count": 4}, drew | {"count": 2}))
    assert told == (
        "Ada challenged you, who held no red: it was honest. Ada drew 6 cards, 2 of them for the lost challenge."
    )


def test_a_move_that_has_no_sentence_is_told_by_its_action_if_that_is_known():
    narrator = Narrator(GAMES["flip"], NAMES)
    assert narrator.text(entry(action="flip")) == "Ada chose flip."
    assert narrator.text(entry(by="clock")) == "No move came from Ada, so one was made by default. Ada chose a move."


@pytest.mark.parametrize("slug", ["uno", "uno-flip", "uno-power-grab"])
def test_a_play_does_what_its_meaning_said(slug):
    words, checked = words_of(GAMES[slug]), set()
    for before, seat, action, events, after in moves(slug):
        said = words.meaning(action, Position(seat, before.view(seat), before.options, NAMES))
        if not action.startswith(("play", "keep")):
            assert said.endswith(".")
            continue
        types = [event["type"] for event in events]
        assert ("you go out" in said) == ("round_ended" in types), said
        if "round_ended" in types or after.result:
            continue
        claims = {
            "can be caught": after.exposed == seat,
            "you call UNO": "uno_called" in types,
            "can be challenged": after.phase == "challenge",
            "Instant UNO": after.phase == "keep",
            "blocks it": "blocked" in types,
            "you take": "tower_taken" in types,
            "swap hands": "hands_swapped" in types,
            "every hand goes": "hands_passed" in types,
            "turns over": "flipped" in types,
            f"{NAMES[after.current]} owes {after.pending} card": "stacked" in types,
        }
        assert {claim: claim in said for claim in claims} == claims, said
        for drew in (event for event in events if event["type"] == "drew" and "reshuffled" not in types):
            assert f"{NAMES[drew['seat']]} draws {drew['count']} card" in said or not after.draw_pile
        checked |= {claim for claim in claims if claim in said}
    assert len(checked) >= 6


@pytest.mark.parametrize("slug", GAMES)
def test_a_turn_names_every_card_held_and_every_legal_action(slug):
    game = GAMES[slug]
    match = BotMatch(game, min(3, game.max_seats), bytes(32), {**game.family_rules, "max_moves": 150})
    while (seat := match.next_to_ask()) is not None:
        turn = match.turn(seat)
        news, table, actions = turn.describe().split("\n\n")
        assert re.findall(r"^- (.+?): [A-Z]", actions, re.MULTILINE) == turn.legal
        assert all(words_of(game).spoken(face) in table for face in turn.view.get("hand") or turn.view["rows"][seat])
        last = max((entry.seq for entry in match.entries if entry.seat == seat), default=1)
        assert news.count("\n") == match.referee.seq - last + 1
        match.move(seat, turn.rng.choice(turn.legal))


@pytest.mark.parametrize("slug", GAMES)
def test_each_option_changes_the_rules_and_their_examples_are_real_actions(slug):
    game, usual = GAMES[slug], rules_text(slug)
    texts = [
        rules_text(slug, {option.name: value})
        for option in game.known_options
        for value in option.few_values() or [option.least]
        if value != option.default
    ]
    assert len({usual, *texts}) == len(texts) + 1
    examples = set(re.findall(r"`((?:play|keep|color) .+?)`", " ".join(texts)))
    assert examples
    assert examples <= set(game.every_action())
