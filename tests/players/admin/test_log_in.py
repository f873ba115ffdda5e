from axes.models import AccessAttempt
from django.test import Client

from common import limits
from tests.support.clients import PASSWORD, problem


def log_in(name, password):
    return Client().post("/admin/login/?next=/admin/", {"username": name, "password": password}).status_code


def test_only_staff_get_in(staff, ada):
    assert (log_in("Steward", PASSWORD), log_in("ada", PASSWORD)) == (302, 200)


def test_wrong_guesses_here_lock_the_api_too_until_a_superuser_lifts_it(admin_site, api):
    for _ in range(limits.WRONG_PASSWORDS.most):
        log_in("steward", "a wrong guess")
    assert log_in("steward", PASSWORD) == 429
    problem(api.post("/keys", json={"name": "steward", "password": PASSWORD}), 429, "rate_limited")
    assert "locked out" in admin_site.page("/admin/axes/accessattempt/").text
    admin_site.do(AccessAttempt.objects.get(), "lift")
    assert log_in("steward", PASSWORD) == 302


def test_password_checks_share_one_allowance_with_the_api(staff, api, time, monkeypatch):
    monkeypatch.setattr(limits, "PASSWORD_CHECKS", limits.PASSWORD_CHECKS._replace(most=2))
    api.ok("POST", "/keys", {"name": "steward", "password": PASSWORD})
    assert [log_in("steward", PASSWORD) for _ in range(2)] == [302, 429]


def test_a_password_is_changed_on_the_sites_own_form(admin_site):
    assert admin_site.post("/admin/password_change/").url == "/account"
