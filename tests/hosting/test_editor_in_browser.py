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


def code_in(page):
    return page.locator(".CodeMirror").evaluate("element => element.CodeMirror.getValue()")


def test_a_draft_survives_other_tabs_and_never_replaces_a_newer_version_unasked(server, page_of):
    owner, name = server.person(), unique("bot")
    owner.new_bot(name)
    first = page_of(owner)
    second = first.context.new_page()
    for tab in (first, second):
        tab.goto(f"/bots/{name}")
    write(first, tabbed := "def choose(turn):\n\tbest = turn.legal[0]")
    first.keyboard.press("Enter")
    first.keyboard.type("return best")
    second.locator(".CodeMirror").click()
    second.keyboard.type("x")
    second.keyboard.press("Backspace")
    first.reload()
    expect(first.get_by_text("This is your draft")).to_be_visible()
    assert code_in(first) == (draft := f"{tabbed}\n\treturn best")

    first.close()
    owner.ok("POST", f"/bots/{name}/versions", {"files": {"bot.py": CODE}})
    second.reload()
    expect(second.get_by_text("began before version 1")).to_be_visible()
    assert code_in(second) == CODE
    second.get_by_role("button", name="Open it").click()
    second.get_by_role("button", name="Submit").click()
    expect(second.get_by_role("alert").first).to_contain_text("version 1 was uploaded after you began")
    second.get_by_role("button", name="Submit").click()
    expect(second.locator("#version-2")).to_be_visible()
    expect(second.locator("#draft")).to_be_hidden()
    assert owner.get(f"/bots/{name}/versions/2/code").text == draft


def test_long_code_is_taken_or_explained_and_never_lost(server, page_of):
    owner, name = server.person(), unique("bot")
    owner.new_bot(name)
    page = page_of(owner, allow=["status of 413"])
    page.goto(f"/bots/{name}")
    fill = "(element, lines) => element.CodeMirror.setValue(('#' + '='.repeat(98) + '\\n').repeat(lines))"
    page.locator(".CodeMirror").evaluate(fill, 900)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#editor-origin")).to_contain_text("From version 1")
    expect(page.locator("#draft")).to_be_hidden()
    page.locator(".CodeMirror").evaluate(fill, 3000)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Upload this as a file")).to_be_in_viewport()
    page.locator("#editor").evaluate("form => form.submit()")  # as without JavaScript
    expect(page.get_by_text("This form takes 256 KB at most")).to_be_visible()
    go_back(page)
    assert len(code_in(page)) == 300_000


def test_a_tries_errors_are_summed_up_link_to_their_lines_and_stay_apart_from_the_bots(server, page_of):
    owner, name = server.person(), unique("bot")
    owner.new_bot(name)
    page = page_of(owner, viewport=PHONE)
    page.goto(f"/bots/{name}")
    lines = ["    if turn.number == 1: 1 / 0", "    if turn.number == 2: {}['key']", "    return turn.legal[0]"]
    write(page, "\n".join(["def choose(turn):", *lines]))
    page.get_by_role("button", name="Try", exact=True).click()
    page.wait_for_url(re.compile("/matches/"), timeout=BUILD_MS)
    expect(page.get_by_role("heading", name="Your code went wrong in 2 ways")).to_be_in_viewport()
    page.get_by_role("link", name="Go to line 3").click()
    expect(page.locator(".CodeMirror-focused")).to_be_in_viewport()
    assert page.locator(".CodeMirror").evaluate("element => element.CodeMirror.getSelection()") == lines[1]
    expect(page.locator("#errors")).to_contain_text("No errors in the last two weeks")
    expect(page.locator("#draft-errors pre")).to_contain_text(["KeyError", "ZeroDivisionError"])
    assert [each["draft"] for each in owner.all(f"/bots/{name}/incidents")] == [True, True]
    assert "Timeouts" not in page.locator("#connection").inner_text()
