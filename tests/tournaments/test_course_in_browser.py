import csv
import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_page, click, downloaded
from tests.support.clients import PASSWORD
from tests.support.hosting import host_on_server
from tests.support.servers import unique

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
PLAYING_MS = 180_000


def test_a_teacher_sets_a_course_a_student_enters_it_and_the_teacher_takes_the_marks(server, page_of, new_page):
    classmate, title = server.person("classmate"), unique("Course")
    copycat = host_on_server(classmate, unique("copycat"))

    teacher = page_of(server.person("teacher"), timezone_id="Europe/Paris")
    teacher.goto("/tournaments")
    click(teacher, "New tournament", "link")
    teacher.get_by_label("Name").fill(title)
    teacher.get_by_label("Description").fill("Write a bot for UNO.\nThe best two play a final.")
    teacher.get_by_label("Game", exact=True).select_option("uno")
    expect(teacher.get_by_label("Seed")).to_be_hidden()
    teacher.get_by_label("Format").select_option("gauntlet")
    expect(teacher.locator("#forecast")).to_contain_text("Each bot plays 400 matches")
    teacher.get_by_label("Matches per pairing").fill("2")
    for box in ("eager (house)", "random (house)", "house:tactician", "Private"):
        teacher.get_by_label(box, exact=True).check()
    teacher.get_by_label("Bots for each owner").fill("1")
    teacher.get_by_label("Entries close").fill("2100-03-01T18:00")
    teacher.get_by_text("Game options and house rules").click()
    teacher.locator("#id_target_score").fill("1")
    expect(teacher.locator("#forecast")).to_contain_text("Each bot plays 4 matches")
    check_page(teacher, "form")
    teacher.get_by_role("button", name="Create").dblclick()
    expect(teacher.locator("#deadline")).to_contain_text("1 Mar 2100, 18:00 Europe/Paris")
    course, invitation = teacher.url, teacher.get_by_label("Invitation link").input_value()
    click(teacher, "Add a final", "link")
    teacher.get_by_label("How many qualify").fill("2")
    teacher.get_by_label("Matches per pairing").fill("1")
    click(teacher, "Create")
    expect(teacher.get_by_role("heading", level=1)).to_have_text(f"{title}: final")
    teacher.goto(course)

    student, name, bot = new_page(server.url, allow=["status of 404"]), unique("student"), unique("bot")
    student.goto(invitation)
    click(student, "sign up", "link")
    student.get_by_label("Name").fill(name)
    student.get_by_label("Password").fill(PASSWORD)
    click(student, "Sign up")
    with student.context.expect_page() as opened:
        click(student, "make a bot", "link")
    editor = opened.value
    editor.get_by_label("Name").fill(bot)
    click(editor, "Register")
    click(editor, "Open the editor", "link")
    click(editor, "Submit")
    expect(editor.locator("#versions")).to_contain_text("In use", timeout=PLAYING_MS)
    editor.close()
    expect(student.get_by_label("Bot", exact=True)).to_have_value(bot)
    who_may_read = "Any organiser, even one who is added later, can download the code"
    expect(student.get_by_role("main")).to_contain_text(who_may_read)
    check_page(student, "invitation")
    click(student, "Enter")
    expect(student.get_by_role("status")).to_contain_text(f"{bot} is entered")

    # The teacher's page goes on updating while a bot is picked in its list.
    teacher.get_by_label("Bot", exact=True).select_option("house:searcher")
    route, code = re.search(r"(/tournaments/\w+)/enter#code=(\w+)", invitation).groups()
    classmate.ok("POST", f"{route}/entries", {"bot": copycat.name, "entry_code": code})
    expect(teacher.locator("#entrants")).to_contain_text(copycat.name)
    expect(teacher.get_by_label("Bot", exact=True)).to_have_value("house:searcher")
    check_page(teacher, "open")
    click(teacher, f"Remove… {copycat.name}", "link")
    click(teacher, "Remove it")
    expect(teacher.locator("#entrants")).not_to_contain_text(copycat.name)
    classmate.ok("POST", f"{route}/entries", {"bot": copycat.name, "entry_code": code})
    click(teacher, "Edit", "link")
    teacher.get_by_label("Entries close").fill("2100-03-08T18:00")
    click(teacher, "Save")
    expect(student.locator("#deadline")).to_contain_text("8 Mar 2100, 18:00")

    click(teacher, "Start now…")
    teacher.get_by_role("dialog").get_by_role("button", name="Start now").click()
    expect(student.locator("#tournament .heading")).to_contain_text("Finished", timeout=PLAYING_MS)
    expect(student.locator("#standings")).to_contain_text(re.compile(f"{bot}.*by {name}.*told apart", re.S))
    expect(teacher.locator("#tournament .heading")).to_contain_text("Finished")
    check_page(teacher, "finished")
    marks = {row["player"]: row for row in csv.DictReader(io.StringIO(downloaded(teacher, "CSV").decode("utf-8-sig")))}
    assert (marks[bot]["owner"], marks[bot]["version_number"], marks[bot]["played"]) == (name, "1", "4")
    assert b"def choose" in zipfile.ZipFile(io.BytesIO(downloaded(teacher, "Download the code"))).read(
        f"{name}/{bot}/bot.py"
    )
    click(teacher, f"{title}: final", "link")
    expect(teacher.locator("#tournament .heading")).to_contain_text("Finished", timeout=PLAYING_MS)
    expect(teacher.locator(".series .through")).to_have_count(1)
    check_page(teacher, "final")
