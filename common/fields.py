"""Model fields that more than one app uses."""

import secrets
from typing import Any

import orjson
from django.db import models

ID_LENGTH = 12
_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"


def new_id() -> str:
    """Sixty random bits, without the letters that people misread."""
    return "".join(_ID_LETTERS[byte % 32] for byte in secrets.token_bytes(ID_LENGTH))


class JSONText(models.Field):  # type: ignore[type-arg]
    """JSON that is only read whole. Unlike JSONField it keeps the order of keys, and the database never parses it."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return orjson.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else orjson.dumps(value).decode()

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))
