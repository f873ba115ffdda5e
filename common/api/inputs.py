"""Reading a request: strict about what is meant, lenient about how it is typed."""

import difflib
import math
from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request

from common.errors import MOST_ERRORS

INPUT_MARK = "x-input"


@extend_schema_serializer(extensions={INPUT_MARK: True})  # for `schema.tidy_inputs`
class Input(serializers.Serializer[Any]):
    """A serializer that refuses unknown fields, so that a typing slip is never silently ignored."""

    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        return dict(cls._reader().run_validation(data))

    @classmethod
    @cache
    def _reader(cls) -> "Input":
        """Validating keeps no state, and making a serializer costs more than a move, so one serves every request."""
        return cls()

    @classmethod
    def query(cls, request: Request) -> dict[str, Any]:
        """An empty parameter counts as left out."""
        return cls.read({name: value for name, value in request.query_params.dict().items() if value != ""})

    def to_internal_value(self, data: Any) -> Any:
        given = data if isinstance(data, Mapping) else {}
        strays = islice((name for name in given if name not in self.fields), MOST_ERRORS + 1)
        unknown = {name: [self._unknown(name)] for name in strays}
        try:
            value = super().to_internal_value(data)
        except serializers.ValidationError as error:
            known = error.detail if isinstance(error.detail, dict) else {"non_field_errors": error.detail}
            raise serializers.ValidationError({**known, **unknown}) from None
        if unknown:
            raise serializers.ValidationError(unknown)
        return value

    def _unknown(self, name: str) -> str:
        if near := difflib.get_close_matches(name[:50].lower(), list(self.fields), n=1):
            return f"Unknown field. Did you mean {near[0]}?"
        return f"Unknown field. Known here: {', '.join(self.fields) or 'none'}."


class Choice(serializers.ChoiceField):
    """One of some words, in any letter case, with a space, a hyphen or an underscore between its parts."""

    def to_internal_value(self, data: Any) -> Any:
        for choice in self.choices:
            if isinstance(data, str) and _words(data) == _words(str(choice)):
                return choice
        raise serializers.ValidationError(f"Must be one of: {', '.join(map(str, self.choices))}.")


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").replace("_", " ").split()


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class Count(serializers.IntegerField):
    """A whole number that fits a database column."""

    def __init__(self, *, min_value: int = 0, max_value: int = 2**31 - 1, **kwargs: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **kwargs)


class Text(serializers.CharField):
    """One line of a user's own words."""

    def to_internal_value(self, data: Any) -> str:
        text = " ".join(super().to_internal_value(data).split())
        if any(letter < " " or "\x7f" <= letter <= "\x9f" for letter in text):
            raise serializers.ValidationError("Control characters are not allowed.")
        return text


class OrNull(serializers.CharField):
    """In a reply, text that is null when it is empty."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_null=True, **kwargs)

    def to_representation(self, value: object) -> Any:
        return str(value) or None
