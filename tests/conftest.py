import pytest

pytest_plugins = ["tests.support.fixtures", "tests.support.browser", "tests.support.hall", "tests.support.pages"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses the shared server or a browser is slow, marked or not."""
    for item in items:
        if {"server", "browser"} & set(item.fixturenames):
            item.add_marker("slow")
