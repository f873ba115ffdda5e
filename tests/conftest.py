import gc
from collections import Counter

import pytest

from runtime.roles import ALLOCATIONS_A_COLLECTION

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

# Files with few tests that take long. One that began last would leave the other process idle.
START_FIRST = [
    "tests/system/test_faults.py",
    "tests/system/test_install.py",
    "tests/system/test_install_kit.py",
    "tests/system/test_hangs.py",
    "tests/hosting/test_real_workers.py",
    "tests/examples/test_guide.py",
    "tests/cardhall/cli/test_hosted.py",
    "tests/hosting/test_workers.py",
    "tests/tournaments/test_course.py",
    "tests/tournaments/test_course_in_browser.py",
    "tests/tournaments/test_class_in_browser.py",
    "tests/tournaments/test_real_processes.py",
    "tests/api/test_fuzzing.py",
]


def start_long_files_first(items):
    """After the files that are known to take long, those with the most tests."""
    places = {file: place for place, file in enumerate(START_FIRST)}
    sizes = Counter(item.path for item in items)
    items.sort(key=lambda item: (places.get(item.nodeid.partition("::")[0], len(places)), -sizes[item.path]))


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """A test that uses the shared server, a cluster or a browser is slow, marked or not."""
    for item in items:
        if {"server", "cluster", "browser"} & set(item.fixturenames):
            item.add_marker("slow")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
    yield
    if hasattr(config, "workerinput"):  # under xdist
        start_long_files_first(items)


def pytest_collection_finish():
    """As in the server, the garbage collector runs less often, and leaves alone what has been imported."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)
