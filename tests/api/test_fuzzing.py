"""Schemathesis, with a key, against every operation. It runs in this process, where no task is ever run."""

import json
import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.servers import ROOT

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "5"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
TERMS = {"game": "uno-flip", "format": "round_robin", "entrants": ["house:random", "house:eager"]}


@pytest.fixture
def things(staff, tasks, settings):
    """What the generated requests are pointed at, since made-up ids would only ever get a 404."""
    settings.RATE_LIMITS = False
    staff.new_bot("zed")
    cup = staff.ok("POST", "/tournaments", {"name": "Cup", **TERMS})
    staff.ok("POST", f"/tournaments/{cup['id']}/start")
    tasks.run()
    finished = staff.all("/matches")[0]
    later = staff.ok("POST", "/tournaments", {"name": "Later", **TERMS})
    schedule = staff.ok("POST", "/schedules", {"name": "Nightly", "cron": "@daily", "tournament": TERMS})
    return {
        "matches": [finished["id"], staff.new_match("me", "house:eager")["id"], staff.new_match("me", "open")["id"]],
        "tournaments": [cup["id"], later["id"]],
        "schedules": [schedule["id"]],
        "bots": ["zed"],
        "players": ["zed", "house:eager", "steward"],
    }


@pytest.fixture
def rolled_back(monkeypatch):
    """Each request is undone, and none may wait."""
    from common.waiting.feeds import Wait

    start = Wait.__init__
    monkeypatch.setattr(Wait, "__init__", lambda self, feed, seconds: start(self, feed, 0))
    django = WSGIHandler()

    def application(environ, start_response):
        with transaction.atomic():
            response = django(environ, start_response)
            transaction.set_rollback(True)
        return response

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield application
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_gets_a_500_or_an_answer_outside_the_schema(staff, things, rolled_back):
    schema = schemathesis.openapi.from_dict(json.loads((ROOT / "docs" / "openapi.json").read_text()))
    schema.app = rolled_back
    operations = [result.ok() for result in schema.get_all_operations()]
    succeeded = set()

    for operation in operations:
        for mode in schemathesis.GenerationMode:
            if mode.is_negative and not (operation.body or operation.query):
                continue

            @settings(
                max_examples=EXAMPLES,
                derandomize=True,
                deadline=None,
                database=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(case=operation.as_strategy(generation_mode=mode), pick=st.integers(0, 3))
            def fuzz(case, pick):
                known = things.get(case.path.split("/")[3], [])
                if pick < 3 and known and case.path_parameters:
                    case.path_parameters["id" if "{id}" in case.path else "name"] = known[pick % len(known)]
                response = case.call_and_validate(headers={"Authorization": f"Bearer {staff.key}"}, checks=CHECKS)
                if response.status_code < 300:
                    succeeded.add(case.operation.label)

            fuzz()

    assert len(succeeded) > len(operations) / 2, "The requests are not getting past the door."
