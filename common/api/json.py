"""JSON in and out. Whatever the content type says, a body is JSON, in any encoding that an editor saves."""

import json
import re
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
_NOT_STORABLE = re.compile("[\0\ud800-\udfff]")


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
    _check(data, 1)
    return data


def _check(value: dict[str, Any] | list[Any], depth: int) -> None:
    if depth > limits.JSON_DEPTH:
        raise TooLarge(_TOO_DEEP)
    for item in [*value, *value.values()] if isinstance(value, dict) else value:
        if isinstance(item, str):
            if _NOT_STORABLE.search(item):
                raise Invalid({"body": "Text can't hold a NUL character (\\u0000), or half of a surrogate pair."})
        elif isinstance(item, dict | list):
            _check(item, depth + 1)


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
