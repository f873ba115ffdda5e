"""The schema still has all that a release's had."""

import json
import lzma

import pytest

from tests.support.releases import FOLDER
from tests.support.servers import ROOT

TODAY = json.loads((ROOT / "docs" / "openapi.json").read_text())


def words_allowed(field):
    return {word for each in [field, *field.get("oneOf", []), *field.get("anyOf", [])] for word in each.get("enum", [])}


@pytest.fixture(params=sorted(FOLDER.glob("*.openapi.json.xz")), ids=lambda path: path.name)
def released(request):
    return json.loads(lzma.decompress(request.param.read_bytes()))


def test_every_operation_keeps_its_name_parameters_and_statuses(released):
    for path, operations in released["paths"].items():
        for method, old in operations.items():
            new = TODAY["paths"][path][method]
            assert new["operationId"] == old["operationId"]
            assert {each["name"] for each in old.get("parameters", [])} <= {
                each["name"] for each in new.get("parameters", [])
            }
            assert set(old["responses"]) <= set(new["responses"])


def test_every_component_keeps_its_fields_and_values(released):
    for name, old in released["components"]["schemas"].items():
        new = TODAY["components"]["schemas"][name]
        for field, described in old.get("properties", {}).items():
            assert words_allowed(described) <= words_allowed(new["properties"][field]), (name, field)
        is_request = old.get("additionalProperties") is False
        was, now = set(old.get("required", [])), set(new.get("required", []))
        assert now <= was if is_request else was <= now, name


def test_every_operation_has_a_summary_and_no_body_has_its_base_classs_description():
    for path, operations in TODAY["paths"].items():
        assert all(0 < len(each["summary"]) <= 120 for each in operations.values()), path
    assert "serializer" not in json.dumps(TODAY).lower()
