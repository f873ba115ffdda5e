"""What every operation in the OpenAPI schema has in common."""

import re
from typing import Any

import orjson
from drf_spectacular.openapi import AutoSchema as BaseSchema
from drf_spectacular.plumbing import get_lib_doc_excludes

from .inputs import INPUT_MARK, Input
from .problems import CONTENT_TYPE

_PROBLEM = {
    "type": "object",
    "description": "An RFC 9457 problem. Branch on `code`; `detail` says what to do next.",
    "required": ["type", "title", "status", "code", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string"},
        "detail": {"type": "string"},
        "errors": {"type": "object", "additionalProperties": {"type": "string"}, "description": "With `invalid`."},
        "legal": {"type": "array", "items": {"type": "string"}, "description": "With `illegal_action`."},
    },
}
_REFUSALS = {
    "4XX": "Refused, and nothing was changed. A 429 has `Retry-After`.",
    "503": "`busy`: send the same request again after `Retry-After` seconds.",
}


class AutoSchema(BaseSchema):
    def get_summary(self) -> str | None:
        """The first sentence of the view's docstring."""
        return re.split(r"\.\s|\.$", self.get_description(), maxsplit=1)[0] or None


def tidy_inputs(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Say that request bodies take no unknown fields, and move each default into its field's description."""
    for schema in result["components"]["schemas"].values():
        if schema.pop(INPUT_MARK, False):
            schema["additionalProperties"] = False
            # Code generators take a field that has a default for a required one.
            for field in schema.get("properties", {}).values():
                if "default" in field:
                    default = orjson.dumps(field.pop("default")).decode()
                    field["description"] = f"{field.get('description', '')} Default: `{default}`.".lstrip()
    return result


def undocumented_bases() -> list[type]:
    """The classes whose docstrings say nothing about the bodies that inherit from them."""
    return [*get_lib_doc_excludes(), Input]  # type: ignore[no-untyped-call]


def add_problems(result: dict[str, Any], **_: object) -> dict[str, Any]:
    result["components"]["schemas"]["Problem"] = _PROBLEM
    content = {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, description in _REFUSALS.items():
                operation["responses"][status] = {"description": description, "content": content}
    return result
