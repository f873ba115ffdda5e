"""Rows that are written in plain SQL read back as the ORM would have written them."""

from datetime import UTC, datetime

import pytest

from common import sql
from games.models import Match

AWKWARD = ["", "null", "NULL", 'a "b"\n\\n\\', "{1,2}", "é\u2028🂡", "%s"]
MATCHES = sql.Rows(Match)
NAMES = ["unrated_reason", "metadata", "move_seconds", "rated", "due_at", "task_queued_at"]


def values(text, empty):
    if empty:
        return text, None, None, False, None, 0
    return text, {"text": text, "list": [None]}, 0.1, True, datetime(2030, 1, 2, 3, 4, 5, 678, UTC), 2**62


def new_match(row):
    return Match(game="uno", rules_version=1, options={}, seat_states=[], **dict(zip(NAMES, row, strict=True)))


@pytest.mark.parametrize("count", [1, len(AWKWARD)])
def test_values_of_every_kind_survive_an_insert_and_an_update(db, count):
    before = [values(text, place % 2) for place, text in enumerate(AWKWARD[:count])]
    after = [values(text, not place % 2) for place, text in enumerate(AWKWARD[::-1][:count])]
    matches = [new_match(row) for row in before]

    def stored():
        return [Match.objects.values_list(*NAMES).get(pk=match.pk) for match in matches]

    MATCHES.create(matches)
    assert stored() == before
    for match, row in zip(matches, after, strict=True):
        vars(match).update(zip(NAMES, row, strict=True))
    MATCHES.update(NAMES, matches)
    assert stored() == after
