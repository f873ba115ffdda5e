import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, go_back
from tests.support.sandbox import STARTER
from tests.support.servers import unique

pytestmark = pytest.mark.timeout(1200)
BUILD_MS = 900_000  # the server may first have to build its runner
CODE = "def choose(turn):\n    print('<b>holding', len(turn.view['hand']))\n    return turn.legal[-1]\n"


def write(page, code):
    page.locator(".CodeMirror").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    expect(page.locator(".CodeMirror-code")).to_contain_text(code.splitlines()[0])


def test_a_bot_is_written_tried_submitted_and_rolled_back_in_the_browser(server, page_of):
    owner, name = server.person(), unique("bot")
    owner.new_bot(name)
    page, versions = page_of(owner), f"/bots/{name}/versions"
    page.goto(f"/bots/{name}")
    expect(page.locator(".CodeMirror-code")).to_contain_text("A Cardhall bot")
    assert_accessible(page)

    write(page, CODE)
    page.reload()
    expect(page.get_by_text("This is your draft")).to_be_visible()
    page.get_by_role("button", name="Try", exact=True).dblclick()
    page.wait_for_url(re.compile("/matches/"), timeout=BUILD_MS)
    expect(page.get_by_text(re.compile("<b>holding")).first).to_be_attached()
    assert len(owner.all("/matches", player=name)) == 1

    go_back(page)
    expect(page.locator(".CodeMirror-code")).to_contain_text("holding")
    page.get_by_label("Label (optional)", exact=True).fill("first")
    page.get_by_role("button", name="Submit").dblclick()
    expect(page.locator("#version-1")).to_contain_text("In use")
    expect(page.get_by_text("This is your draft")).to_be_hidden()
    assert owner.get(f"{versions}/1/code").text == CODE

    write(page, "import numpy\n")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#version-2 pre")).to_contain_text("can't use numpy")

    page.set_viewport_size(PHONE)
    page.get_by_label("Upload a file").set_input_files(
        {"name": "starter.py", "mimeType": "text/x-python", "buffer": STARTER.encode()}
    )
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.locator("#version-3")).to_contain_text("In use")
    page.get_by_role("button", name="Use version 1").click()
    expect(page.locator("#version-1")).to_contain_text("In use")
    assert [version["status"] for version in owner.all(versions)] == ["ready", "rejected", "ready"]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert_accessible(page)
