"""Each game's view and events, described in the OpenAPI schema from the game's own types."""

import inspect
from typing import Any

from drf_spectacular.plumbing import resolve_type_hint

from cardhall.rules import GAMES


def add_game_types(result: dict[str, Any], **_: object) -> dict[str, Any]:
    schemas = result["components"]["schemas"]
    views = [game.view_type for game in GAMES.values()]
    events = list(dict.fromkeys(event for game in GAMES.values() for event in game.event_types))
    for suffix, types in (("View", views), ("Event", events)):
        names = [each.__name__.removesuffix(suffix) + suffix for each in types]
        for name, each in zip(names, types, strict=True):
            described = _with_null_types(resolve_type_hint(each))  # type: ignore[no-untyped-call]
            schemas[name] = {**described, "description": inspect.cleandoc(each.__doc__ or "")}
        schemas[suffix] = {"anyOf": [{"$ref": f"#/components/schemas/{name}"} for name in names]}
    return result


def _with_null_types(schema: Any) -> Any:
    """Type hints come out in OpenAPI 3.0's words, and 3.1 has no `nullable`."""
    if isinstance(schema, list):
        return [_with_null_types(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    plain = {key: _with_null_types(value) for key, value in schema.items() if key != "nullable"}
    return {"anyOf": [plain, {"type": "null"}]} if schema.get("nullable") else plain
