"""Every refusal that a service can make. The API shows one as an RFC 9457 problem, and a page as a message."""

import math
from http import HTTPStatus
from typing import Any, ClassVar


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


class Invalid(Problem):
    status, code = 400, "invalid"

    def __init__(self, errors: dict[str, str]) -> None:
        super().__init__(" ".join(f"{field}: {problem}" for field, problem in errors.items()), errors=errors)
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
