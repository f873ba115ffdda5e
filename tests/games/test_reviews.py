"""Stored reviews: who may have one, how it is made, and the limits on asking."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cardhall.review import Findings, review
from common import limits
from games import tasks as game_tasks
from games.models import Review
from games.services import reviews
from tests.support.tables import words

TERMS = {"game": "uno", "seed": "5" * 64, "house_delay": 0, "options": {"max_moves": 12}}


def drawn_out(player, **terms):
    """A short match in which the player only ever draws and passes."""
    match = player.new_match("me", "house:eager", **TERMS | terms)
    while match["status"] == "active":
        match = player.move(match, min(action for action in match["you"]["legal"] if not action.startswith("play")))
    return match


def ask(client, match):
    return client.get(f"/matches/{match['id']}/review")


def test_a_match_in_play_has_no_review_in_any_form(ada, visit, tasks):
    bot = ada.new_bot("busy")
    match = bot.new_match("me", "house:eager", **TERMS)
    assert ask(bot, match).status_code == 409
    visitor = visit(ada)
    visitor.submit("/bots/busy/review")
    assert "Costliest" not in visitor.read("/bots/busy")
    assert not Review.objects.exists()


def test_a_review_is_made_once_in_slices_and_is_the_librarys(ada, bob, tasks, monkeypatch):
    monkeypatch.setattr(reviews, "SLICE_SECONDS", 0)
    match = drawn_out(ada)
    tasks.sent.clear()
    assert [ask(person, match).status_code for person in (ada, bob)] == [202, 202]
    assert list(tasks.sent) == [("games.review", (match["id"],), "bulk")]
    game_tasks.review(*tasks.sent.popleft()[1])
    assert ask(ada, match).json() == {"done": 1, "total": 13}
    tasks.run()
    made = ask(bob, match).json()
    assert made == review(ada.ok("GET", f"/matches/{match['id']}/export"))
    assert made["seats"][0]["kinds"][0]["kind"] == "drew instead of playing"
    assert not tasks.sent


def test_a_slice_that_is_done_twice_is_kept_once(ada, tasks, monkeypatch):
    monkeypatch.setattr(reviews, "SLICE_SECONDS", 0)
    match, extend = drawn_out(ada), Findings.extend
    ask(ada, match)
    tasks.sent.clear()

    def overtaken(*args):
        monkeypatch.setattr(Findings, "extend", extend)
        reviews.work_on(match["id"])
        reviews.work_on(match["id"])
        return extend(*args)

    monkeypatch.setattr(Findings, "extend", overtaken)
    reviews.work_on(match["id"])
    assert (ask(ada, match).json()["done"], len(tasks.sent)) == (2, 2)


def test_a_lost_task_is_queued_again(ada, tasks, time):
    match = drawn_out(ada)
    ask(ada, match)
    tasks.sent.clear()
    reviews.sweep()
    assert not tasks.sent
    time.passes_while_down(61)
    game_tasks.clean_up()
    tasks.run()
    assert ask(ada, match).status_code == 200


def test_a_caller_has_one_slice_queued_and_its_bots_share_its_limit(ada, bob, tasks, settings, monkeypatch):
    first, second, third = (drawn_out(ada, options={"max_moves": 2}) for _ in range(3))
    bot, settings.RATE_LIMITS = ada.new_bot("asker"), True
    monkeypatch.setattr(limits, "NEW_REVIEWS", limits.NEW_REVIEWS._replace(most=2, seconds=10**9))
    tasks.sent.clear()
    assert [ask(bot, match).status_code for match in (first, second)] == [202, 202]
    assert len(tasks.sent) == 1
    assert [ask(ada, match).status_code for match in (third, first)] == [429, 202]
    assert ask(bob, third).status_code == 202
    tasks.run()
    assert [ask(ada, match).status_code for match in (first, second, third)] == [200] * 3


def test_a_fault_is_reported_and_the_review_can_be_tried_again_a_day_later(ada, tasks, time, monkeypatch):
    match = drawn_out(ada, options={"max_moves": 2})
    with monkeypatch.context() as broken:
        broken.setattr(Findings, "extend", None)
        ask(ada, match)
        tasks.run()
    assert "A fault" in ask(ada, match).json()["detail"]
    time.passes_while_down(86_401)
    reviews.sweep()
    assert ask(ada, match).status_code == 202


def test_a_file_is_reviewed_like_the_stored_match_and_forgotten_after_a_day(ada, visit, tasks, time):
    match, visitor = drawn_out(ada), visit()
    export = json.dumps(ada.ok("GET", f"/matches/{match['id']}/export")).encode()
    source = visitor.submit("/replay", file=SimpleUploadedFile("match.json", export)).context["source"]

    def ask_about(recording):
        as_fetch_sends = {"Accept": "*/*", "X-CSRFToken": visitor.form()["csrfmiddlewaretoken"]}
        return visitor.post(source["review"], {"recording": recording}, headers=as_fetch_sends)

    assert "Open the file again" in ask_about("x" + source["recording"]).json()["detail"]
    assert (ask_about(source["recording"]).status_code, ask(ada, match).status_code) == (202, 202)
    tasks.run()
    assert ask_about(source["recording"]).json() == ask(ada, match).json()
    time.passes_while_down(86_401)
    reviews.sweep()
    assert list(Review.objects.values_list("key", flat=True)) == [match["id"]]


@pytest.mark.parametrize("private", [False, True])
def test_a_bots_page_adds_up_its_mistakes_for_its_owner(ada, bob, visit, tasks, private):
    match, owner = drawn_out(ada.new_bot("idler"), private=private), visit(ada)
    assert "Review 1 recent match" in words(owner.get("/bots/idler"))
    visit(bob).submit("/bots/idler/review")
    assert not Review.objects.exists()
    for _ in range(2):
        owner.submit("/bots/idler/review")
    assert "Reviewing: 1 to go" in words(owner.get("/bots/idler"))
    tasks.run()
    page, worst = owner.get("/bots/idler"), ask(ada, match).json()["seats"][0]["kinds"][0]
    assert f"Drew instead of playing {worst['count']} {worst['loss']:.2f}" in words(page)
    assert f"/matches/{match['id']}?review=0&amp;move={worst['move'] - 1}" in page.text
