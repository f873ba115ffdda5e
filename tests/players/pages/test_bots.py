import re

from players.models import Player
from tests.support.clients import Api

SETTINGS = {"version": "", "webhook_url": "", "max_matches": 8, "accepts": "owner"}
HOOK = "https://bot.example/turns"


def key_in(page):
    assert "no-store" in page["Cache-Control"]
    return Api(key=re.search(r"ch_\w{64}", page.text)[0])


def test_a_key_is_shown_once_and_a_new_one_ends_it(ada, visit):
    owner = visit(ada)
    first = key_in(owner.submit("/bots", name="robot"))
    assert first.ok("GET", "/me")["name"] == "robot"
    assert first.key not in owner.read("/bots/robot") + owner.read("/bots")
    second = key_in(owner.submit("/bots/robot/key"))
    assert (first.get("/me").status_code, second.get("/me").status_code) == (401, 200)


def test_a_webhook_is_checked_shows_its_secret_once_and_can_be_called(ada, visit, tasks):
    ada.new_bot("robot")
    owner = visit(ada)
    assert "has no webhook address" in owner.submit("/bots/robot/ping").text
    assert "Give an http" in owner.submit("/bots/robot/settings", **SETTINGS | {"webhook_url": "bot.example"}).text
    page = owner.submit("/bots/robot/settings", **SETTINGS | {"webhook_url": HOOK})
    bot = Player.objects.get(name="robot")
    assert bot.webhook_secret in page.text
    page = owner.submit("/bots/robot/settings", **SETTINGS | {"webhook_url": HOOK, "version": " two\tb "})
    assert bot.webhook_secret not in page.text
    assert ada.ok("GET", "/bots/robot")["version"] == "two b"
    tasks.sent.clear()
    owner.submit("/bots/robot/ping")
    assert [(task, list(args)) for task, args, _ in tasks.sent] == [("games.call_webhook", [bot.pk, True])]


def test_only_the_owner_sees_or_changes_a_bot(ada, bob, visit):
    bot = ada.new_bot("robot", webhook_url=HOOK)
    other = visit(bob)
    assert HOOK in visit(ada).read("/bots/robot")
    assert HOOK not in other.read("/bots/robot") + visit().read("/bots/robot")
    for action in ("settings", "key", "ping", "retire"):
        assert other.submit(f"/bots/robot/{action}", **SETTINGS).status_code == 403
    assert bot.get("/me").status_code == 200
    visit(ada).submit("/bots/robot/retire")
    assert bot.get("/me").status_code == 401


def test_errors_show_the_owner_no_card_while_the_match_runs(ada, visit):
    bot = ada.new_bot("robot")
    match = bot.new_match("me", "house:eager", seed="5" * 64)
    bot.post(f"/matches/{match['id']}/moves", json={"turn": match["you"]["turn"], "action": "juggle"})
    owner = visit(ada)
    assert "An illegal action" in owner.read("/bots/robot")
    assert "juggle" not in owner.read("/bots/robot")
    bot.ok("POST", f"/matches/{match['id']}/resign")
    assert "juggle" in owner.read("/bots/robot")


def test_a_refusal_speaks_of_keys_to_a_program_and_not_to_a_person(ada, bob, visit):
    ada.new_bot("robot")
    page = visit(bob).submit("/bots/robot/key").text
    assert "Only the owner of robot may do this.</p>" in page
    assert bob.post("/bots/robot/key").json()["detail"].endswith("Use the owner's key.")


def test_a_second_save_shows_the_same_webhook_secret(ada, visit):
    ada.new_bot("robot")
    owner = visit(ada)
    form = owner.form("/bots/robot/settings", **SETTINGS | {"webhook_url": HOOK})
    pages = [owner.post("/bots/robot/settings", form, follow=True).text for _ in range(2)]
    assert all(Player.objects.get(name="robot").webhook_secret in page for page in pages)
