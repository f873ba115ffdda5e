"""Guests who sign up, invitations, and a real OpenID provider on loopback."""

import httpx
import pytest
from allauth.account.models import EmailAddress
from oidc_provider_mock import run_server_in_thread

from players.models import Player
from players.pages.sign_up import redirect_to_sign_up
from players.services import keys
from tests.support.clients import PASSWORD
from tests.support.servers import free_port

ADDRESS = "ada@example.edu"


@pytest.fixture(scope="module")
def provider_url():
    with run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


def use_provider(settings, url):
    app = {
        "provider_id": "oidc",
        "name": "School",
        "client_id": "cards",
        "secret": "s",
        "settings": {"server_url": url},
    }
    settings.OIDC_NAME, settings.OIDC_URL = "School", url
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app], "OAUTH_PKCE_ENABLED": True}}


@pytest.fixture
def school(settings, provider_url):
    """Presses the button, and logs in at the provider as someone who has these claims."""
    use_provider(settings, provider_url)

    def log_in(visitor, sub="s1", query="?next=/bots", action=None, **claims):
        httpx.put(f"{settings.OIDC_URL}/users/{sub}", json=claims, trust_env=False).raise_for_status()
        there = visitor.get(f"/login/oidc{query}").url
        answer = httpx.post(there, data={"action": action} if action else {"sub": sub}, trust_env=False)
        return visitor.get(answer.headers["location"], follow=True)

    return log_in


def invite(visitor, rf, secret="s3cret"):
    request = rf.get("/")
    request.session = visitor.session
    address = redirect_to_sign_up(request, invitation=secret, next="/bots", email=ADDRESS).url
    request.session.save()
    return address


@pytest.mark.parametrize("by", ["password", "provider"])
def test_a_guest_who_signs_up_keeps_their_matches_and_their_seat(visit, request, by):
    guest = visit()
    past, live = (guest.submit("/play", game="flip").context["shown"]["id"] for _ in range(2))
    guest.post(
        f"/api/v1/matches/{past}/resign",
        {},
        "application/json",
        headers={"X-CSRFToken": guest.cookies["csrftoken"].value},
    )
    if by == "provider":
        request.getfixturevalue("school")(guest)
    guest.submit("/signup/name" if by == "provider" else "/signup", username="Grace", password1=PASSWORD)
    assert guest.name == "Grace"
    assert not Player.objects.filter(is_guest=True).exists()
    for match_id, status in [(past, "finished"), (live, "active")]:
        match = guest.get(f"/api/v1/matches/{match_id}").json()
        assert (match["status"], match["seats"][match["you"]["seat"]]["player"]) == (status, "Grace")


def test_an_invitation_lets_one_account_past_closed_sign_up(visit, rf, settings, mailbox):
    settings.SIGN_UP = False
    first, second = visit(), visit()
    address, _ = invite(first, rf), invite(second, rf)
    assert ADDRESS in first.read(address)
    for _ in range(2):
        assert first.submit(address, username="grace", password1=PASSWORD).redirect_chain == [("/bots", 302)]
    assert Player.objects.get(invitation=keys.digest("s3cret")).name == first.name == "grace"
    assert "Sign-up is closed" in second.submit(address, username="other", password1=PASSWORD).text
    assert Player.objects.count() == 1


def test_closed_sign_up_holds_for_the_provider_but_for_an_invitation(visit, rf, settings, school):
    settings.SIGN_UP, visitor = False, visit()
    assert "Sign-up is closed" in school(visitor).text
    assert 'href="/login/oidc?next=%2Fbots">Log in with School' in visitor.read(invite(visitor, rf))
    school(visitor)
    assert visitor.submit("/signup/name", username="grace").redirect_chain == [("/bots", 302)]
    assert Player.objects.get(invitation=keys.digest("s3cret")).name == "grace"


def test_sign_up_can_be_limited_to_the_provider(ada, api, visit, rf, settings, school):
    settings.SIGN_UP, settings.SIGN_UP_BY_OIDC_ONLY, visitor = False, True, visit()
    assert "Log in with School" in visitor.submit(invite(visitor, rf), username="grace", password1=PASSWORD).text
    assert "with School" in api.post("/users", json={"name": "grace", "password": PASSWORD}).json()["detail"]
    school(visitor)
    assert "is taken" in visitor.submit("/signup/name", username="ADA").text
    visitor.submit("/signup/name", username="grace")
    assert school(later := visit()).redirect_chain == [("/bots", 302)]
    assert (visitor.name, later.name, visit(ada).name) == ("grace", "grace", "ada")


@pytest.mark.parametrize("confirmed_here", [False, True])
@pytest.mark.parametrize("confirmed_there", [False, True])
def test_an_address_joins_two_accounts_only_if_both_have_confirmed_it(
    ada, visit, school, confirmed_here, confirmed_there
):
    EmailAddress.objects.create(user=Player.objects.get(), email=ADDRESS, verified=confirmed_here)
    school(visitor := visit(), email=ADDRESS.upper(), email_verified=confirmed_there)
    visitor.submit("/signup/name", username="another")
    assert visitor.name == ("ada" if confirmed_here and confirmed_there else "another")
    assert visit(ada).name == "ada"


def test_an_address_that_the_school_gives_to_someone_new_does_not_open_the_old_account(visit, school):
    for sub, name in [("s1", "grace"), ("s2", "heir")]:
        school(visitor := visit(), sub, email=ADDRESS, email_verified=True)
        visitor.submit("/signup/name", username=name)
        assert visitor.name == name


def test_a_member_connects_the_provider_with_their_password(ada, visit, school):
    member = visit(ada)
    asked = school(member, query="?process=connect")
    assert "You can now log in with School" in member.submit(asked.redirect_chain[-1][0], password=PASSWORD).text
    school(visitor := visit())
    assert visitor.name == "ada"
    Player.objects.update(is_active=False)
    assert "suspended" in school(visitor := visit()).text
    assert visitor.name is None


def test_the_same_id_at_another_provider_is_another_person(ada, visit, school, settings, provider_url):
    def connect(sub):
        member = visit(ada)
        assert "Connect your School log-in" in member.read("/account")
        member.submit(school(member, sub, query="?process=connect").redirect_chain[-1][0], password=PASSWORD)
        assert "You can log in with School" in member.read("/account")

    def name_of(sub):
        school(visitor := visit(), sub)
        return visitor.name

    connect("s1")
    with run_server_in_thread() as other:
        use_provider(settings, f"http://localhost:{other.server_port}")
        assert name_of("s1") is None
        connect("s2")
        assert name_of("s2") == "ada"
    use_provider(settings, provider_url)
    assert (name_of("s1"), name_of("s2")) == ("ada", None)


def test_someone_without_a_password_can_delete_their_account_and_begin_again(visit, school):
    school(visitor := visit())
    visitor.submit("/signup/name", username="grace")
    assert "not your name" in visitor.submit("/account/delete", name="ada").text
    visitor.submit("/account/delete", name="Grace")
    assert "Choose a name" in school(visitor).text


def test_a_provider_that_refuses_or_is_down_leads_back_to_the_log_in(visit, school, settings):
    assert "School did not log you in" in school(visit(), action="deny").text
    use_provider(settings, f"http://127.0.0.1:{free_port()}")
    page = visit().get("/login/oidc?next=/bots", follow=True)
    assert page.redirect_chain == [("/login?next=%2Fbots", 302)]
    assert "School did not log you in" in page.text
    assert "School did not log you in" in visit().read("/login/oidc/callback?code=1&state=2")
