"""The OpenAPI schema is a promise: it changes only on purpose, and the server keeps to it."""

import json
from io import StringIO

import jsonschema_rs
import pytest
from django.core.management import call_command

from tests.support.servers import ROOT

PUBLISHED = ROOT / "docs" / "openapi.json"


def test_the_schema_is_valid_and_is_the_published_one():
    generated = StringIO()
    call_command("spectacular", format="openapi-json", validate=True, fail_on_warn=True, stdout=generated)
    assert json.loads(generated.getvalue()) == json.loads(PUBLISHED.read_text()), (
        "The API has changed. If that is meant, and breaks no client, announce it with `make schema`."
    )


@pytest.mark.parametrize("game", ["uno-flip", "uno-power-grab", "flip"])
def test_the_views_and_events_of_whole_matches_fit_the_schema(api, ada, tasks, game):
    components = json.loads(PUBLISHED.read_text())["components"]
    options = {"pace": "beats"} if game == "flip" else {"max_moves": 1500}
    match = ada.new_match("house:random", "house:tactician", game=game, options=options, seed="03" * 32)
    tasks.run()
    export = jsonschema_rs.validator_for({"$ref": "#/components/schemas/Export", "components": components})
    exported = api.ok("GET", f"/matches/{match['id']}/export")
    export.validate(exported)
    assert not export.is_valid({**exported, "view": {"top": 7}})


def test_the_docs_page_needs_nothing_from_elsewhere(api):
    page = api.get("http://localhost/api/docs").text
    assert "/static/drf_spectacular_sidecar/" in page
    assert "https://" not in page
    assert api.get("http://localhost/api/schema?format=json").json()["info"]["title"] == "Cardhall"


def test_every_operation_has_a_summary_and_no_body_has_its_base_classs_description():
    schema = json.loads(PUBLISHED.read_text())
    for path, operations in schema["paths"].items():
        assert all(0 < len(each["summary"]) <= 120 for each in operations.values()), path
    assert "serializer" not in json.dumps(schema).lower()
