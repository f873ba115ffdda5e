from copy import copy

import pytest
from django.contrib import admin
from django.core.cache import cache
from django.test import Client

from common.admin.display import list_url, url_of
from players.models import Player
from tournaments.models import Schedule, Tournament


class AdminClient(Client):
    """Someone logged in to the admin."""

    def __init__(self, name, **options):
        super().__init__(headers={"Accept": "text/html"}, **options)
        self.force_login(Player.objects.get(name=name), "django.contrib.auth.backends.ModelBackend")

    def page(self, url, **query):
        response = self.get(url, query)
        assert response.status_code == 200, f"{url} {query}: {response.status_code}"
        return response

    def rows(self, model, **query):
        return self.page(list_url(model), **query).context["cl"].result_list

    def do(self, row, slug, **fields):
        """Confirm an operation, on a row or else on a model, and give the page that follows."""
        url = list_url(row) if isinstance(row, type) else url_of(type(row), row.pk)
        return self.post(f"{url}{slug}/", fields, follow=True)

    def says(self, row, slug, **fields):
        """The one message that an operation gives."""
        response = self.do(row, slug, **fields)
        messages = [str(message) for message in response.context["messages"]]
        assert len(messages) == 1, response.context["form"].errors
        return messages[0]


@pytest.fixture
def desk_of(api, monkeypatch):
    def keep_the_pages(store, context, **_):
        """Django copies the context of every template, and a page of the admin is made of hundreds."""
        if "context" not in store and "site_title" in context:
            store["context"] = [copy(context)]

    monkeypatch.setattr("django.test.client.store_rendered_templates", keep_the_pages)
    cache.clear()
    return AdminClient


@pytest.fixture
def admin_site(staff, desk_of):
    """A superuser's."""
    return desk_of("steward")


@pytest.fixture
def models():
    return list(admin.site._registry)


@pytest.fixture
def cup(ada, staff):
    """An open tournament between two house bots, short enough to play out."""
    terms = {"name": "Cup", "game": "flip", "format": "round_robin", "entrants": ["house:random", "house:eager"]}
    return Tournament.objects.get(pk=ada.ok("POST", "/tournaments", terms)["id"])


@pytest.fixture
def league(staff):
    terms = {"game": "flip", "format": "round_robin", "entrants": ["house:random", "house:eager"]}
    made = staff.ok("POST", "/schedules", {"name": "League", "cron": "@daily", "tournament": terms})
    return Schedule.objects.get(pk=made["id"])
