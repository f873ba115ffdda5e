"""A teacher takes a class from a spreadsheet to marks, on a server with closed sign-up."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_page, click, downloaded
from tests.support.clients import PASSWORD, Api
from tests.support.mail import mail_server
from tests.support.servers import serve, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
PLAYING_MS = 300_000
SAVED_BY_EXCEL = (
    "CS101, spring;;;\r\n;;;\r\nSurname;First name;Student number;E-mail\r\n"
    "Müller;Ann;001;ann@example.org\r\nNg;Ben;002;ben@example.org\r\n"
    "Roe;Cal;003;cal@example.org\r\nPoe;Dee;004;dee@example.org\r\n"
).encode("cp1252")
MAKE_TEACHER = f"""
from players.services import accounts
teacher = Player(name="teacher", is_staff=True)
teacher.set_password({PASSWORD!r})
accounts.register(teacher)
"""


@pytest.fixture
def school(tmp_path):
    with (
        mail_server() as mailbox,
        serve(tmp_path, EMAIL_URL=mailbox.url, CARDHALL_SIGN_UP="off") as server,
    ):
        server.manage("shell", "-c", MAKE_TEACHER)
        yield server, mailbox


def log_in(page, name, password):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    click(page, "Log in")


def confirm(page, label):
    page.get_by_role("dialog").get_by_role("button", name=label).click()


def submit_the_starter(student):
    click(student, "Submit")
    expect(student.locator("#handed-in")).to_contain_text("Version 1 will play for it", timeout=PLAYING_MS)


def test_a_class_goes_from_a_spreadsheet_to_marks(school, new_page):
    server, mailbox = school

    def mailed_link(name, number):
        wait_for(lambda: len(mailbox.to(f"{name}@example.org")) == number, what=f"mail for {name}")
        return mailbox.link_for(f"{name}@example.org")

    def join(first_name, name):
        student = new_page(server.url, allow=["status of 404"])
        student.goto(mailed_link(first_name, 1))
        click(student, "Sign up")
        student.get_by_label("Name").fill(name)
        student.get_by_label("Password").fill(PASSWORD)
        click(student, "Sign up")
        expect(student.get_by_role("main")).to_contain_text("The organisers are teacher.")
        student.get_by_label("Your bot's name").fill(f"{first_name}s-bot")
        student.get_by_role("button", name="Join").dblclick()
        expect(student.locator("#handed-in")).to_contain_text("It has no version yet")
        assert "code=" not in student.url
        return student

    teacher = new_page(server.url, timezone_id="UTC")
    teacher.goto("/tournaments/new")
    log_in(teacher, "teacher", PASSWORD)
    teacher.get_by_label("Name", exact=True).fill("CS101")
    teacher.get_by_label("Game", exact=True).select_option("uno")
    teacher.get_by_label("Format").select_option("gauntlet")
    teacher.locator("#id_matches_per_pairing").fill("2")
    teacher.get_by_label("Private", exact=True).check()
    teacher.get_by_text("Game options and house rules").click()
    teacher.locator("#id_target_score").fill("1")
    click(teacher, "Create")
    click(teacher, "Class list", "link")
    class_list = teacher.url
    teacher.get_by_label("Class list").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": SAVED_BY_EXCEL}
    )
    click(teacher, "Read the file")
    expect(teacher.get_by_role("row", name="Ann Müller 001 ann@example.org New")).to_be_visible()
    check_page(teacher, "preview")
    click(teacher, "Save the list")

    ann = join("ann", "ann")
    expect(ann.locator("#turn-reference [data-is=uno]")).to_be_visible()
    check_page(ann, "editor")
    editor = ann.url
    ann.goto(mailed_link("ann", 2))
    click(ann, "Confirm")
    ann.context.clear_cookies()
    ann.goto("/login")
    click(ann, "Forgot your password?", "link")
    ann.get_by_label("Email").fill("ann@example.org")
    ann.get_by_label("Email").press("Enter")
    ann.goto(mailed_link("ann", 3))
    for field in ann.locator("input[type=password]").all():
        field.fill("a newer long password")
    field.press("Enter")
    expect(ann.locator("input[name=password1]")).to_have_count(0)
    ann.context.clear_cookies()
    ann.goto("/login")
    log_in(ann, "ann", "a newer long password")
    expect(ann.get_by_role("banner")).to_contain_text("ann")
    ann.goto(editor)
    submit_the_starter(ann)

    submit_the_starter(join("cal", "rude-word"))
    ben = join("ben", "ben")
    expect(teacher.locator("#students header")).to_contain_text("2 in, 1 no working version, 1 not joined")
    check_page(teacher, "class list")
    click(teacher, "Cal Roe", "link")
    click(teacher, "Rename or suspend", "link")
    teacher.get_by_role("link", name="Rename").click()
    teacher.get_by_label("New name").fill("cal")
    teacher.get_by_label("New name").press("Enter")
    expect(teacher.get_by_label("New name")).to_have_count(0)

    teacher.goto(class_list)
    click(teacher, "Ben Ng", "link")
    teacher.get_by_label("This student's deadline").fill(f"{datetime.now(UTC) + timedelta(days=7):%Y-%m-%dT%H:%M}")
    check_page(teacher, "student")
    click(teacher, "Save")
    expect(teacher.get_by_role("status")).to_contain_text("Ben Ng has until")
    click(teacher, "CS101", "link")
    click(teacher, "Start now…")
    expect(teacher.get_by_role("dialog")).to_contain_text("Students who have not entered: Dee Poe.")
    confirm(teacher, "Start now")
    expect(teacher.locator("#tournament .heading")).to_contain_text("It ends after a student's extension")
    submit_the_starter(ben)
    # The page takes whole minutes, so the API ends the week.
    path = class_list.removeprefix(server.url).removesuffix("/class")
    api = Api(
        server.url, "teacher", Api(server.url).ok("POST", "/keys", {"name": "teacher", "password": PASSWORD})["key"]
    )
    (row,) = (row for row in api.all(f"{path}/roster") if row["owner"] == "ben")
    now = {"deadline": datetime.now(UTC).isoformat()}
    api.ok("PATCH", f"{path}/roster/{row['id']}", now)
    expect(teacher.locator("#tournament .heading")).to_contain_text("Finished", timeout=PLAYING_MS)

    assert "rude-word" not in teacher.content()
    marks = {row["name"]: row for row in csv.DictReader(io.StringIO(downloaded(teacher, "CSV").decode("utf-8-sig")))}
    assert {name: (row["student_id"], row["owner"]) for name, row in marks.items()} == {
        "Ann Müller": ("'001", "ann"),
        "Ben Ng": ("'002", "ben"),
        "Cal Roe": ("'003", "cal"),
        "Dee Poe": ("'004", ""),
    }
    assert marks["Ann Müller"]["share"] == marks["Ben Ng"]["share"] == marks["Cal Roe"]["share"] != ""
    assert "traceback" not in server.output.lower()
