import pytest
from allauth.account.models import EmailAddress

from common import limits
from config.celery import app
from tests.support.clients import PASSWORD

ADDRESS, NEW_PASSWORD = "grace@example.edu", "nine calm herons"


@pytest.fixture
def grace(visit, mailbox, tasks):
    """She has given her address, and not yet confirmed it."""
    visitor = visit()
    visitor.submit("/signup", username="grace", password1=PASSWORD, email=" Grace@Example.edu ")
    tasks.run()
    return visitor


def ask_for_reset(visitor, mailbox, tasks):
    assert "Check your mail" in visitor.submit("/password/reset", email=ADDRESS.upper()).text
    tasks.run()
    return mailbox.link_for(ADDRESS)


def test_a_confirmed_address_resets_the_password_once(grace, visit, api, mailbox, tasks):
    grace.follow_link(mailbox.link_for(ADDRESS))
    assert f"{ADDRESS} is confirmed" in grace.read("/account")
    api.ok("POST", "/keys", {"name": "grace", "password": PASSWORD})
    forgetful = visit()
    for _ in range(limits.WRONG_PASSWORDS.most):
        forgetful.submit("/login", login="grace", password="wrong")
    link = ask_for_reset(forgetful, mailbox, tasks)
    assert "too short" in forgetful.follow_link(link, password1="short").text
    forgetful.follow_link(link, password1=NEW_PASSWORD)
    assert (forgetful.name, grace.name) == ("grace", None)
    assert "You have no keys" in forgetful.read("/account")
    assert "no longer works" in visit().follow_link(link, password1=PASSWORD).text
    assert api.post("/keys", json={"name": "grace", "password": NEW_PASSWORD}).status_code == 201


def test_an_address_that_is_not_confirmed_gets_no_link(grace, visit, mailbox, tasks):
    assert ask_for_reset(visit(), mailbox, tasks) is None
    assert "no account there has confirmed" in mailbox.to(ADDRESS)[-1]


def test_typing_an_address_does_not_keep_its_owner_from_confirming_it(grace, ada, visit, mailbox, tasks):
    squatters_link, owner = mailbox.link_for(ADDRESS), visit(ada)
    asked = owner.submit("/account/email", email=ADDRESS, action_add="")
    assert not EmailAddress.objects.filter(user__name="ada").exists(), "it takes her password first"
    assert "Wrong name or password" in owner.submit(asked.redirect_chain[-1][0], password="wrong").text
    owner.submit(asked.redirect_chain[-1][0], password=PASSWORD)
    tasks.run()
    owner.follow_link(mailbox.link_for(ADDRESS))
    grace.follow_link(squatters_link)
    assert EmailAddress.objects.get(verified=True).user.name == "ada"


def test_links_lead_to_the_public_address_whatever_host_was_asked(api, settings, request, mailbox):
    settings.SITE_URL = "https://cards.example.edu"
    request.getfixturevalue("grace")
    assert mailbox.link_for(ADDRESS).startswith("https://cards.example.edu/")


def test_no_one_can_flood_a_mailbox(visit, mailbox, tasks, time):
    visitor = visit()
    pages = [visitor.submit("/password/reset", email=ADDRESS) for _ in range(limits.MAILS_RECEIVED.most + 1)]
    assert (len(tasks.sent), pages[-1].status_code) == (limits.MAILS_RECEIVED.most, 429)


def test_mail_that_is_put_off_is_sent_again(api, mailbox):
    mailbox.refusals.append("451 Try later")
    app.loader.import_default_modules()
    app.tasks["players.send_mail"].apply([ADDRESS, "Hello", "Zoë"])
    assert (mailbox.refusals, [text.strip() for text in mailbox.to(ADDRESS)]) == ([], ["Zoë"])


def test_deleting_an_account_removes_its_address(grace):
    grace.submit("/account/delete", current=PASSWORD)
    assert not EmailAddress.objects.exists()


def test_without_a_mail_server_no_page_asks_for_an_address(ada, visit, tasks):
    assert 'type="email"' not in visit().read("/signup") + visit().read("/password/reset") + visit(ada).read("/account")
    assert visit(ada).get("/account/email").status_code == 404
    assert visit().submit("/password/reset", email=ADDRESS).status_code == 409
    assert not tasks.sent
