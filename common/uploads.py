"""Views that take a larger body than `limits.BODY_BYTES`."""

from collections.abc import Callable
from typing import TypeVar

from django.urls import Resolver404, resolve

from . import limits

View = TypeVar("View")


def body_limit(size: int) -> Callable[[View], View]:
    """Let a view function or class take a body of `size` bytes.

    The view must read it from `request.FILES` or as a stream, since Django still limits `request.body`.
    """

    def mark(view: View) -> View:
        view.body_limit = size  # type: ignore[attr-defined]
        return view

    return mark


def body_limit_at(path: str) -> int:
    try:
        view = resolve(path.removesuffix("/") if path.startswith("/api/") else path).func
    except Resolver404:
        return limits.BODY_BYTES
    return getattr(getattr(view, "view_class", view), "body_limit", limits.BODY_BYTES)
