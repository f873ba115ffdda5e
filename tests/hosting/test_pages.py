"""The editor and the versions, without scripts. No check is run here: tests set its outcome."""

import html

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cardhall.sandbox import read_upload
from games.models import Match
from hosting import selectors
from hosting.models import Version
from hosting.services import versions
from players.models import Player
from tests.support.hosting import upload
from tests.support.sandbox import STARTER, component, zipped

CODE, VERSIONS = "/bots/zed/code", "/bots/zed/versions"
FIELDS = {"game": "uno-flip", "opponent": "house:eager"}


@pytest.fixture
def owner(ada, visit):
    ada.new_bot("zed")
    return visit(ada)


def files(number):
    return selectors.files_of(Version.objects.get(number=number))


def test_a_new_bot_starts_from_the_starter(owner):
    assert STARTER in html.unescape(owner.read(CODE))


def test_submit_makes_one_version_however_often_the_same_code_is_sent(owner):
    sent = {**FIELDS, "code": "a = 1\r\nb = 2", "label": "one", "do": "submit"}
    form = owner.form(CODE, **sent)
    for _ in range(2):
        assert owner.post(CODE, form).url == "/bots/zed#versions"
    assert "version 1 already" in owner.submit(CODE, **sent).text
    assert (Version.objects.get().label, files(1)) == ("one", {"bot.py": b"a = 1\nb = 2"})


def test_editing_keeps_the_other_files_of_a_zip(owner):
    packed = zipped({"bot.py": "\ufeffprint('</textarea><b>')", "helper.py": "x"})
    owner.submit(VERSIONS, **{"upload-file": SimpleUploadedFile("v1.zip", packed)})
    page = owner.read(CODE)
    assert "with 1 other file" in page
    assert "<b>'" not in page
    assert "\ufeff" not in page
    owner.submit(CODE, **FIELDS, code="new", base=1, do="submit")
    assert files(2) == {"bot.py": "\ufeffnew".encode(), "helper.py": b"x"}


def test_a_refused_form_comes_back_with_what_was_typed(owner):
    page = owner.submit(CODE, **FIELDS, code="my_work = 1", label="x" * 40, do="submit").text
    assert "my_work = 1" in page
    assert "at most 32 characters" in page
    assert "broken" in owner.submit(VERSIONS, **{"upload-file": SimpleUploadedFile("a.zip", b"PK")}).text
    assert not Version.objects.exists()


def test_a_component_is_not_opened_in_the_editor(ada, owner):
    upload(ada, "zed", component())
    assert "Version 1 can't be edited here" in owner.read(CODE)


def test_a_try_is_a_private_match_and_no_version(ada, bob, owner, time):
    assert "Trying zed" in owner.submit(CODE, **FIELDS, code="draft", do="try").text
    match = Match.objects.get()
    assert (match.seat_states[0].version, match.rated, match.unattended) == ("draft", False, True)
    assert bob.get(f"/matches/{match.pk}").status_code == 404
    assert ada.all(VERSIONS) == []
    assert not ada.ok("GET", "/bots/zed")["hosted"]

    time.passes(versions.DRAFTS_KEPT.total_seconds() + 1)
    versions.delete_old_drafts()
    assert Version.objects.exists()
    ada.ok("DELETE", "/bots/zed")
    versions.delete_old_drafts()
    assert not Version.objects.exists()


def test_going_back_stopping_and_deleting(ada, owner):
    for code in ("one", "two"):
        upload(ada, "zed", code)
    Version.objects.update(status="ready", games=["flip"], problem="<i>trace</i>")
    assert "&lt;i&gt;trace" in owner.read(VERSIONS)
    assert "Version 1 plays" in owner.submit(f"{VERSIONS}/1/activate").text
    assert "is in use" in owner.submit(f"{VERSIONS}/1/delete").text
    assert "no longer hosted" in owner.confirm(VERSIONS, "/bots/zed/unhost").text
    assert "code deleted" in owner.submit(f"{VERSIONS}/1/delete").text
    assert files(1) == {}


def test_only_the_owner_gets_in(ada, bob, staff, owner, visit):
    upload(ada, "zed", "secret_plan")
    for other in (visit(bob), visit(staff)):
        assert [other.get(path).status_code for path in (CODE, VERSIONS)] == [403, 403]
        for path in (CODE, VERSIONS, f"{VERSIONS}/1/activate", f"{VERSIONS}/1/delete", "/bots/zed/unhost"):
            assert other.submit(path).status_code == 403
        assert "secret_plan" not in other.read("/bots/zed")
    assert visit().get(CODE).url.startswith("/login")


def test_a_version_whose_check_ends_while_the_list_is_read_shows_as_in_use(ada, owner, monkeypatch):
    """The page stops refreshing once nothing is being checked, so that copy of it must be right."""
    listed = selectors.versions_of

    def pass_the_check_then_list(bot):
        for version in Version.objects.filter(status="checking"):
            Version.objects.filter(pk=version.pk).update(status="ready", games=["flip"])
            versions.activate(version)
        return listed(bot)

    def read_as_the_check_ends(read):
        upload(ada, "zed")
        with monkeypatch.context() as patched:
            patched.setattr(selectors, "versions_of", pass_the_check_then_list)
            return read()

    page = read_as_the_check_ends(lambda: owner.read("/bots/zed"))
    assert "In use" in page
    assert "Stop hosting" in page
    assert read_as_the_check_ends(lambda: ada.ok("GET", "/bots/zed/versions/2"))["in_use"]


def submit(page, form, code):
    return page.post("/bots/aa/code", page.form() | form | {"code": code.replace("\n", "\r\n"), "do": "submit"})


def opened(page):
    form = page.get("/bots/aa/code").context["form"]
    return {"game": "uno", "opponent": "house:eager", "base": form["base"].value() or "", "code": form["code"].value()}


def test_the_editor_asks_before_it_replaces_a_newer_version_and_then_keeps_its_files(ada, visit):
    ada.new_bot("aa")
    page = visit(ada)
    from_the_starter = opened(page)
    ada.ok("POST", "/bots/aa/versions", {"files": {"bot.py": "one = 1", "helper.py": "old"}})
    from_the_first = opened(page)
    ada.ok("POST", "/bots/aa/versions", {"files": {"bot.py": "two = 2", "helper.py": "new"}})
    for stale in (from_the_starter, from_the_first):
        asked = submit(page, stale, "three = 3")
        assert "version 2 was uploaded after you began" in asked.text
        assert "three = 3" in asked.text
    assert Version.objects.count() == 2
    submit(page, stale | {"base": asked.context["form"]["base"].value()}, "three = 3")
    assert files(3) == {"bot.py": b"three = 3", "helper.py": b"new"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# coding: cp1252\nname = 'Zoë’s'\n", "cp1252"),
        ("name = 'Zoë'\r\nage = 1\r\n", "utf-8-sig"),
        ("\nif True:\n\tname = 'Zoë'\n", "utf-8"),
    ],
)
def test_the_editor_keeps_a_files_encoding_and_line_ends(ada, visit, text, encoding):
    ada.new_bot("aa")
    versions.add(Player.objects.get(name="aa"), read_upload("bot.py", text.encode(encoding)))
    page = visit(ada)
    form = opened(page)
    assert form["code"] == text.replace("\r", "")
    submit(page, form, form["code"].replace("Zoë", "Noël"))
    assert files(2) == {"bot.py": text.replace("Zoë", "Noël").encode(encoding)}


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("# coding: cp1252\nname = '猫'", "is in cp1252, which has no “猫”"),
        ("# coding: klingon\n", "names an encoding"),
        ("# coding: hex\n", "names an encoding"),
        ("#" * 210_000, "Upload this as a file"),
    ],
    ids=["character", "unknown", "not text", "long"],
)
def test_code_that_the_editor_cannot_store_comes_back_with_the_reason(ada, visit, code, why):
    ada.new_bot("aa")
    page = visit(ada)
    refused = submit(page, opened(page), code)
    assert why in refused.text
    assert refused.context["form"]["code"].value() == code.replace("\n", "\r\n")
    assert not Version.objects.exists()


def test_the_editor_reopens_whatever_it_took_and_garbles_nothing_else(ada, visit):
    ada.new_bot("aa")
    page, long = visit(ada), "# é\n" * 30_000
    submit(page, opened(page), long)
    assert opened(page)["code"] == long
    versions.add(Player.objects.get(name="aa"), read_upload("bot.py", "name = 'Zoë'".encode("cp1252")))
    assert "Version 2 can't be edited here" in page.read("/bots/aa")
