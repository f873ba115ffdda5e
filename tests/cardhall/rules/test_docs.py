"""The pages about the library say what it does."""

import re
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from cardhall.rules import GAMES

DOCS = Path(__file__).parents[3] / "docs"
EXAMPLES = re.findall(r"```python\n(.*?)```", (DOCS / "library.md").read_text(), re.DOTALL)


def rows(page):
    """The first two cells of each table row, each as the list of the names in it."""
    lines = [line.split("|")[1:3] for line in (DOCS / page).read_text().splitlines() if line.startswith("| `")]
    return [[re.findall(r"`(\w+)`", cell) for cell in cells] for cells in lines]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_librarys_examples_run(example, capsys):
    if "pettingzoo" in example:
        pytest.importorskip("pettingzoo")
    names = {}
    exec(example, names)
    assert capsys.readouterr().out or names["table"].game.result


@pytest.mark.parametrize("game", GAMES.values())
def test_every_event_and_view_field_is_described(game):
    described = rows("events.md")
    for event in game.event_types:
        fields = get_type_hints(event)
        assert [list(get_args(fields.pop("type"))), list(fields)] in described
    assert set(get_type_hints(game.view_type)) <= {name for names, _ in described for name in names}
