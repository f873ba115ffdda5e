"""Views that take a larger body than `limits.BODY_BYTES`."""

from collections.abc import Callable
from typing import TypeVar

View = TypeVar("View")


def body_limit(size: int) -> Callable[[View], View]:
    """Let a view function or class take a body of `size` bytes.

    The view must read it from `request.FILES` or as a stream, since Django still limits `request.body`.
    """

    def mark(view: View) -> View:
        view.body_limit = size  # type: ignore[attr-defined]
        return view

    return mark
