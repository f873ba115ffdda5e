"""The system's Chromium, driven by Playwright. CARDHALL_CHROMIUM names the program if it is not on PATH."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Playwright turns the back/forward cache off, which hides the stale pages that a real Back button brings up.
KEPT_ON = ["--disable-back-forward-cache"]
WIDE = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 30_000


def find_chromium():
    named = os.environ.get("CARDHALL_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else NAMES)), None)


@pytest.fixture(scope="module")
def browser():
    """One for each module: Playwright keeps an event loop running in this thread, and Django's ORM refuses to work
    beside one. For the same reason, a module that uses a browser reaches the server only over HTTP."""
    program = find_chromium()
    if program is None:
        reason = "No Chromium was found. Put one on PATH, or name it in CARDHALL_CHROMIUM."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET, ignore_default_args=KEPT_ON)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Makes pages that share no cookies: `new_page(server.url, viewport=PHONE, color_scheme="dark")`.

    Any console error or uncaught exception fails the test. Chromium logs a refused request as an error, so a test
    that means to cause one names it: `allow=["status of 404"]`.
    """
    contexts, errors = [], []

    def make(base_url, allow=(), **options):
        def heard(message):
            if message.type == "error" and not any(words in message.text for words in allow):
                errors.append(f"{message.location.get('url')}: {message.text}")

        context = browser.new_context(base_url=base_url, **{"viewport": WIDE, "reduced_motion": "reduce"} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", heard)
        context.on("weberror", lambda thrown: errors.append(thrown.error.stack or thrown.error.message))
        contexts.append(context)
        return context.new_page()

    yield make
    seen = list(errors)
    for context in contexts:
        context.close()
    assert not seen, "The browser reported errors:\n" + "\n".join(seen)


def intercept(page, pattern, handle, times=1):
    """Gives `handle` the first requests that match, and lets the rest through. The list returned fills with them.

    Interception must be on from before the page loads until it closes: Chromium can send a request past a route that
    was added a moment ago. Playwright's own `times` would switch it off in between.
    """
    assert page.url == "about:blank", "Intercept before the page is opened."
    taken = []

    def take(route):
        if len(taken) == times:
            return route.fallback()
        taken.append(route)
        return handle(route)

    page.route(pattern, take)
    return taken


def go_back(page):
    """Presses Back. A page restored from the back/forward cache fires no load event, so `page.go_back()` would hang."""
    page.go_back(wait_until="commit")
    page.wait_for_function("() => document.readyState === 'complete'")


def assert_accessible(page):
    """axe finds nothing serious or critical on the page as it stands."""
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    findings = [
        f"{violation['id']}: {node['html'][:200]}\n{node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not findings, f"On {page.url}:\n" + "\n".join(findings)


def check_page(page, name):
    """It is accessible, and fits a phone."""
    assert_accessible(page)
    for size in (PHONE, WIDE):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name


def click(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name).click()


def downloaded(page, link):
    with page.expect_download() as download:
        click(page, link, "link")
    return Path(download.value.path()).read_bytes()
