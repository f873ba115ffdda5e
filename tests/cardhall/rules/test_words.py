"""The log in sentences."""

import pytest

from cardhall.rules import GAMES, OPEN, tell
from cardhall.rules.narrator import Narrator
from tests.cardhall.rules.matches import matches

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
