"""Visitors to the site: one without scripts, in this process, and a logged-in page of a real browser."""

import html
import re
from urllib.parse import urlsplit

import pytest
from django.test import Client

from tests.support.clients import PASSWORD


class Visitor(Client):
    """A browser without scripts, in this process. It has to send CSRF tokens, as a real one does."""

    def __init__(self):
        super().__init__(enforce_csrf_checks=True, headers={"Accept": "text/html", "Host": "localhost"})

    def generic(self, method, path, *args, **kwargs):
        """Does what invitations.js does with a link."""
        name, _, secret = urlsplit(path).fragment.partition("=")
        if name in ("invite", "code"):
            self.cookies[name] = secret
        return super().generic(method, path, *args, **kwargs)

    def read(self, path):
        response = self.get(path, follow=True)
        assert response.status_code == 200, f"{path}: {response.status_code}"
        return response.text

    def dialog(self, page, action):
        """What the page's confirmation that posts to `action` would send."""
        after = self.read(page).split(f'action="{action}"')[1]
        return {"confirmed": re.search(r'name="confirmed" value="(\w+)"', after)[1]}

    def confirm(self, page, action):
        return self.submit(action, **self.dialog(page, action))

    def form(self, page="/login", **fields):
        """What a form on a newly opened page would send. Posting it twice is a double click."""
        hidden = re.findall(
            r'name="(csrfmiddlewaretoken|idempotency_key|opened_with)" value="([^"]*)"', self.read(page)
        )
        return {name: html.unescape(value) for name, value in hidden} | fields

    def submit(self, path, **fields):
        return self.post(path, self.form() | fields, follow=True)

    def follow_link(self, link, **fields):
        """Opens a link from a mail, and sends the form on the page that it leads to."""
        return self.submit(self.get(link, follow=True).wsgi_request.get_full_path(), **fields)

    @property
    def name(self):
        """Who the API takes this visitor for."""
        return self.get("/api/v1/me").json().get("name")


@pytest.fixture
def visit(api):
    """A new visitor: a stranger, or logged in as the person that an API client stands for."""

    def make(person=None):
        visitor = Visitor()
        if person:
            visitor.submit("/login", login=person.name, password=PASSWORD)
            assert visitor.name == person.name
        return visitor

    return make


@pytest.fixture
def page_of(server, new_page):
    """A browser's page on the shared server, logged in as a person."""

    def make(person, **options):
        page = new_page(server.url, **options)
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.request.get("/login").text())[1]
        form = {"csrfmiddlewaretoken": token, "login": person.name, "password": PASSWORD}
        assert page.request.post("/login", form=form, max_redirects=0).status == 302
        return page

    return make
