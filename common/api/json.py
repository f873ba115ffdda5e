"""JSON in and out. Whatever the content type says, a body is JSON, in any encoding that an editor saves."""

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from common import limits
from common.errors import Invalid, TooLarge

_TOO_DEEP = f"JSON may nest {limits.JSON_DEPTH} levels at most."
# orjson writes our answers, so it reads the numbers too: it has no NaN, and no integers past 64 bits.
_NUMBERS: dict[str, Any] = dict.fromkeys(["parse_int", "parse_float", "parse_constant"], orjson.loads)
_CONTAINERS = (dict, list)


def read_object(body: bytes, most_bytes: int = limits.BODY_BYTES) -> dict[str, Any]:
    if len(body) > most_bytes:
        raise TooLarge(f"A body may be {most_bytes} bytes at most.")
    try:
        data = json.loads(body, **_NUMBERS) if body.strip() else {}
    except ValueError as error:
        raise Invalid({"body": f"Not JSON: {error}."}) from None
    except RecursionError:
        raise TooLarge(_TOO_DEEP) from None
    if not isinstance(data, dict):
        raise Invalid({"body": "Send a JSON object, in braces."})
    if _is_too_deep(data):
        raise TooLarge(_TOO_DEEP)
    if not _is_storable(data):
        raise Invalid({"body": "Text can't hold a NUL character (\\u0000), or half of a surrogate pair."})
    return data


def _is_too_deep(data: dict[str, Any]) -> bool:
    level: list[Any] = [data]
    for _ in range(limits.JSON_DEPTH):
        contents = [each.values() if type(each) is dict else each for each in level]
        if not (level := [item for items in contents for item in items if type(item) in _CONTAINERS]):
            return False
    return True


def _is_storable(data: dict[str, Any]) -> bool:
    try:
        return rb"\u0000" not in orjson.dumps(data).replace(rb"\\", b"")  # without the escaped backslashes
    except orjson.JSONEncodeError:
        return False


class Parser(BaseParser):
    media_type = "application/json"
    most_bytes = limits.BODY_BYTES

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        return read_object(stream.read(self.most_bytes + 1), self.most_bytes)


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data, option=orjson.OPT_UTC_Z)


class AlwaysJSON(BaseContentNegotiation):
    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
