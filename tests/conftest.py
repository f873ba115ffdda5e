import pytest

pytest_plugins = [
    "tests.support.fixtures",
    "tests.support.admin",
    "tests.support.browser",
    "tests.support.hall",
    "tests.support.mail",
    "tests.support.handing_in",
    "tests.support.pages",
    "tests.support.cluster",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses the shared server, a cluster or a browser is slow, marked or not."""
    for item in items:
        if {"server", "cluster", "browser"} & set(item.fixturenames):
            item.add_marker("slow")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
