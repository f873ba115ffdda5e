"""A confirmation does what it said, or nothing, even if its subject changed while it was open."""

import re

import pytest

from tests.support.servers import ROOT
from tests.support.tables import words

CUP = {"name": "Cup", "game": "uno", "format": "round_robin", "entrants": ["house:random", "house:eager"]}


# Each case gives the page, the dialog's id, and what happens while the dialog is open.


def last_friend_sits(ada, bob):
    path = f"/matches/{ada.new_match('me', 'open')['id']}"
    return path, "cancel", lambda: bob.ok("POST", f"{path}/join")


def tournament_starts(ada, bob):
    path = f"/tournaments/{ada.ok('POST', '/tournaments', CUP)['id']}"
    return path, "cancel", lambda: ada.ok("POST", f"{path}/start")


def final_is_added(ada, bob):
    id = ada.ok("POST", "/tournaments", CUP)["id"]
    final = CUP | {"entrants": [], "qualify": {"from": id, "top": 2}}
    return f"/tournaments/{id}", "cancel", lambda: ada.ok("POST", "/tournaments", final)


def entrant_withdraws(ada, bob):
    bob.new_bot("zed")
    path = f"/tournaments/{ada.ok('POST', '/tournaments', CUP)['id']}"
    bob.ok("POST", f"{path}/entries", {"bot": "zed"})
    return path, "start", lambda: bob.delete(f"{path}/entries/zed")


CASES = [last_friend_sits, tournament_starts, final_is_added, entrant_withdraws]


def open_dialog(visitor, path, id):
    """Gives a function that presses its button."""
    dialog = re.search(rf'<dialog id="{id}".*?</dialog>', visitor.read(path), re.DOTALL)[0]
    action, fields = re.search(r'action="(.+?)"', dialog)[1], dict(re.findall(r'name="(\w+)" value="(\w*)"', dialog))
    return lambda: visitor.post(action, fields, follow=True)


@pytest.mark.parametrize("case", CASES)
def test_it_does_nothing_once_its_words_are_no_longer_true(ada, bob, visit, case):
    path, id, change = case(ada, bob)
    confirm = open_dialog(visit(ada), path, id)
    change()
    before = ada.ok("GET", path)
    assert "nothing was done" in words(confirm())
    after = ada.ok("GET", path)
    assert (after["status"], after.get("seq")) == (before["status"], before.get("seq"))


@pytest.mark.parametrize("case", CASES)
def test_it_does_what_it_said_if_nothing_has_changed(ada, bob, visit, case):
    path, id, _ = case(ada, bob)
    open_dialog(visit(ada), path, id)()
    assert ada.ok("GET", path)["status"] in {"start": ["running"], "cancel": ["void", "cancelled"]}[id]


def test_no_template_posts_from_a_dialog_of_its_own():
    pattern = re.compile(r'<dialog(?:(?!</dialog>).)*method="post"', re.DOTALL)
    own = [file.name for file in ROOT.glob("*/templates/**/*.html") if pattern.search(file.read_text())]
    assert own == ["confirm.html"]
