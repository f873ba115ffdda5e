"""The schema of a match, made from `cardhall.match_json` and from each game's own types."""

import inspect
import json
from types import NoneType, UnionType
from typing import Annotated, Any, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import append_meta, resolve_type_hint

from cardhall import match_json, review
from cardhall.rules import GAMES, Game
from cardhall.rules.options import Option

from .replies import FromTypedDict

Schema = dict[str, Any]

_NULL = {"type": "null"}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


class TypedDictSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = FromTypedDict
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> Schema:
        return _object(self.target.typed_dict, {})


def add_game_types(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """A postprocessing hook: the parts of a match, each game's view, options and events, and the webhook call."""
    schemas = result["components"]["schemas"]
    _object(match_json.Export, schemas)
    _object(review.Review, schemas)
    events = dict.fromkeys(event for game in GAMES.values() for event in game.event_types)
    for suffix, types in (("View", [game.view_type for game in GAMES.values()]), ("Event", list(events))):
        for each in types:
            schemas[_name(each, suffix)] = {**_plain(each), "description": inspect.cleandoc(each.__doc__ or "")}
        schemas[suffix] = {"anyOf": [_ref(name) for name in dict.fromkeys(_name(each, suffix) for each in types)]}
    for game in GAMES.values():
        schemas[_name(game, "Options")] = _options(game)
    schemas["NewMatch"]["properties"]["options"]["properties"] = {
        option.name: _option(option) for game in GAMES.values() for option in game.known_options
    }
    result["webhooks"] = _WEBHOOKS
    return result


def _name(kind: type, suffix: str) -> str:
    return kind.__name__.removesuffix(suffix) + suffix


def _object(typed_dict: Any, components: dict[str, Schema]) -> Schema:
    """Describes a TypedDict of `match_json`, and adds those that it holds to `components`."""
    properties, required = {}, []
    for name, hint in get_type_hints(typed_dict, include_extras=True).items():
        if get_origin(hint) is NotRequired:
            (hint,) = get_args(hint)
        else:
            required.append(name)
        kind, doc = get_args(hint) if get_origin(hint) is Annotated else (hint, match_json.Doc(""))
        properties[name] = {**_value(kind, doc, components), "description": doc.description}
    schema = {"type": "object", "description": typed_dict.__doc__, "properties": properties, "required": required}
    if "view" in properties:
        schema["oneOf"] = [_by_game(game) for game in GAMES.values()]
    return schema


def _value(kind: Any, doc: match_json.Doc, components: dict[str, Schema]) -> Schema:
    if get_origin(kind) in (Union, UnionType):
        (inner,) = (each for each in get_args(kind) if each is not NoneType)
        schema = _value(inner, doc, components)
        null_choice = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
        return schema if doc.null_only_locally else append_meta(schema, {"nullable": True, **null_choice})
    if get_origin(kind) is list:
        return {"type": "array", "items": _value(get_args(kind)[0], doc, components)}
    if doc.ref:
        return _ref(doc.ref)
    if is_typeddict(kind):
        components[kind.__name__] = _object(kind, components)
        return _ref(kind.__name__)
    return _plain(kind) | ({"format": doc.format} if doc.format else {})


def _by_game(game: type[Game]) -> Schema:
    """Lets a generated client narrow `view` and `options` by `game`."""
    return {
        "type": "object",
        "title": game.title,
        "properties": {
            "game": {"type": "string", "const": game.slug},
            "view": {"oneOf": [_ref(_name(game.view_type, "View")), _NULL]},
            "options": _ref(_name(game, "Options")),
        },
        "required": ["game", "view", "options"],
    }


def _options(game: type[Game]) -> Schema:
    return {
        "type": "object",
        "description": f"The options of {game.title}. A match from before an option was added lacks it.",
        "properties": {option.name: _option(option) for option in game.known_options},
        "required": list(game.options_as_of(0)),
    }


def _option(option: Option) -> Schema:
    bounds = {"minimum": option.least, "maximum": option.most} if option.most else {}
    choices = {"enum": list(option.choices)} if option.choices else {}
    return {**_plain(type(option.default)), **bounds, **choices, "description": option.help}


def _plain(kind: Any) -> Schema:
    described = json.dumps(resolve_type_hint(kind))  # type: ignore[no-untyped-call]
    return dict(json.loads(described, object_hook=_with_null_type))


def _with_null_type(schema: Schema) -> Schema:
    """Type hints come out in OpenAPI 3.0's words, and 3.1 has no `nullable`."""
    return {"anyOf": [schema, _NULL]} if schema.pop("nullable", False) else schema


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


_WEBHOOKS = {
    "turns": {
        "post": {
            "operationId": "call_bot",
            "summary": "Tell a bot its turns",
            "description": "The server's call to a bot's `webhook_url`, signed as Standard Webhooks describes.",
            "tags": ["bots"],
            "parameters": [
                {"name": f"webhook-{name}", "in": "header", "required": True, "schema": {"type": "string"}}
                for name in ("id", "timestamp", "signature")
            ],
            "requestBody": {"required": True, **_json(_ref("Inbox"))},
            "responses": {
                "200": {
                    "description": "The bot's moves. Any other status counts as a failure, and the call is retried.",
                    **_json({"type": "object", "properties": {"moves": {"type": "array", "items": _ref("BatchMove")}}}),
                }
            },
        }
    }
}
