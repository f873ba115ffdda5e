import copy
import json

import pytest

from cardhall.exports import Mismatch, load_export, turns
from cardhall.local.loading import Bot
from cardhall.local.match import LocalMatch
from cardhall.rules import GAMES

FIELDS = ("match", "game", "options", "seat", "number", "view", "legal", "due", "params", "log", "events")


def snapshot(turn):
    return copy.deepcopy({name: getattr(turn, name) for name in FIELDS}) | {"random": turn.rng.random()}


def played(slug, seats, **options):
    """The export and the turns of a match whose bots forget to call UNO, and let most chances go."""
    asked = []

    def choose(turn):
        seen = snapshot(turn)
        plays = [action for action in turn.legal if action.startswith("play") and not action.endswith("uno")]
        action = (plays or turn.legal)[0] if turn.due else turn.legal[0] if seen["random"] < 0.3 else None
        turn.note(turn.number)
        asked.append((seen, action))
        return action

    match = LocalMatch("m", GAMES[slug], list("abcd"[:seats]), bytes(32), {"max_moves": 250, **options})
    match.play_out([Bot("bot", choose, {"depth": 2})] * seats, pytest.fail)
    return json.loads(json.dumps(match.export())), asked


@pytest.mark.parametrize("slug", GAMES)
def test_an_export_gives_each_seat_the_very_turns_that_it_was_asked(slug, tmp_path):
    seats = min(3, GAMES[slug].max_seats)
    export, asked = played(slug, seats)
    (tmp_path / "m.json").write_text(json.dumps(export), "utf-16")
    for seat in range(seats):
        past = list(turns(load_export(tmp_path / "m.json"), seat))  # so each is read after the match has moved on
        assert [(snapshot(one.turn), one.action) for one in past] == [one for one in asked if one[0]["seat"] == seat]
        for one in past:
            if one.action:
                assert (export["log"][one.move]["action"], one.note) == (one.action, str(one.turn.number))
    assert len(list(turns(export))) == len(asked)


def test_chances_that_were_let_go_are_turns_too():
    assert any(past.action is None and not past.turn.due for past in turns(played("uno-flip", 3)[0]))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda export: export["log"][3].update(action="pass"), "Entry 4"),
        (lambda export: export.update(notes=[1]), r"notes\[0\]"),
        (lambda export: export["seats"][0].update(params={"a": []}), "params"),
        (lambda export: export["seats"][0].update(hosted={"passes": [[]]}), "passes"),
    ],
)
def test_a_changed_export_is_refused_by_name(change, named):
    export, _ = played("uno-flip", 2, max_moves=10)
    change(export)
    with pytest.raises(Mismatch, match=named):
        list(turns(export))
