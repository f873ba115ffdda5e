"""What every operation in the OpenAPI schema has in common."""

import re
from typing import Any

import orjson
from drf_spectacular.openapi import AutoSchema as BaseSchema

from .inputs import Input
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
    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if not isinstance(serializer, Input):
            return schema
        if not type(serializer).__doc__:
            schema.pop("description", None)  # a base class's docstring says nothing of this body
        for field in schema.get("properties", {}).values():
            # Code generators take a field that has a default for a required one.
            if "default" in field:
                default = orjson.dumps(field.pop("default")).decode()
                field["description"] = f"{field.get('description', '')} Default: `{default}`.".lstrip()
        return {**schema, "additionalProperties": False}

    def get_summary(self) -> str | None:
        """The first sentence of the view's docstring."""
        return re.split(r"\.\s|\.$", self.get_description(), maxsplit=1)[0] or None

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # a list's schema is its page


def add_problems(result: dict[str, Any], **_: object) -> dict[str, Any]:
    result["components"]["schemas"]["Problem"] = _PROBLEM
    content = {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, description in _REFUSALS.items():
                operation["responses"][status] = {"description": description, "content": content}
    return result
