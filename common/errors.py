"""Every refusal that a service can make. The API shows one as an RFC 9457 problem, and a page as a message."""

import math
from http import HTTPStatus
from itertools import islice
from typing import Any, ClassVar, Self

MOST_ERRORS = 20
_FIELD_LENGTH = 100
_PROBLEM_LENGTH = 1000


class Problem(Exception):
    status: ClassVar[int]
    code: ClassVar[str]

    def __init__(self, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.detail, self.extra = detail, extra

    def body(self) -> dict[str, Any]:
        title = HTTPStatus(self.status).phrase
        head = {"type": "about:blank", "title": title, "status": self.status}
        return {**head, "code": self.code, "detail": self.detail, **self.extra}

    def headers(self) -> dict[str, str]:
        return {}


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


class Invalid(Problem):
    status, code = 400, "invalid"

    def __init__(self, errors: dict[str, str]) -> None:
        """However much was sent, the answer stays small."""
        left_out = len(errors) - MOST_ERRORS
        shown = islice(errors.items(), MOST_ERRORS)
        errors = {_cut(field, _FIELD_LENGTH): _cut(problem, _PROBLEM_LENGTH) for field, problem in shown}
        detail = " ".join(f"{field}: {problem}" for field, problem in errors.items())
        super().__init__(f"{detail} Further errors are left out." if left_out > 0 else detail, errors=errors)
        self.errors = errors


class NotAuthenticated(Problem):
    status, code = 401, "not_authenticated"

    def headers(self) -> dict[str, str]:
        return {"WWW-Authenticate": "Bearer"}


class Forbidden(Problem):
    status, code = 403, "forbidden"


class NotFound(Problem):
    status, code = 404, "not_found"


class WrongMethod(Problem):
    status, code = 405, "method_not_allowed"


class Conflict(Problem):
    status, code = 409, "conflict"


class StaleTurn(Problem):
    status, code = 409, "stale_turn"


class NotActive(Problem):
    status, code = 409, "not_active"


class TooLarge(Problem):
    status, code = 413, "too_large"


class HeadersTooLarge(Problem):
    status, code = 431, "too_large"


class Illegal(Problem):
    status, code = 422, "illegal_action"


class Fault(Problem):
    status, code = 500, "server_error"


class _TryLater(Problem):
    def __init__(self, detail: str, retry_after: float = 1) -> None:
        super().__init__(detail)
        self.retry_after = max(1, math.ceil(retry_after))

    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)}


class RateLimited(_TryLater):
    status, code = 429, "rate_limited"


class Busy(_TryLater):
    status, code = 503, "busy"


class ApiOrPageText(str):
    """A refusal in one wording for a program and another for a person: a Problem's detail, or a field's error.

    raise Forbidden(ApiOrPageText("Send the `token`.", page="Open the invitation's link."))
    """

    page: str

    def __new__(cls, api: str, page: str = "") -> Self:
        text = super().__new__(cls, api)
        text.page = page or api
        return text


def for_page(refusal: Problem | str) -> str:
    if isinstance(refusal, Invalid):
        return " ".join(map(for_page, refusal.errors.values()))
    text = refusal.detail if isinstance(refusal, Problem) else refusal
    return text.page if isinstance(text, ApiOrPageText) else text
