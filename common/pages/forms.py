"""How a page shows what a service refused: beside the form's field, or else as a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from rest_framework import serializers

from cardhall.rules import BadSetup
from common.api.inputs import Text
from common.api.problems import as_problem
from common.errors import Invalid, Problem, for_page

from .editing import EditableForm


class Form(EditableForm):
    template_name = "common/form.html"

    @classmethod
    def of(cls, request: HttpRequest, **kwargs: Any) -> Self:
        """Bound if the request is a POST."""
        sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        return cls(sent[0], files=sent[1], **kwargs)

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        try:
            yield
        except (Invalid, BadSetup, serializers.ValidationError) as error:
            for path, why in cast(Invalid, as_problem(error)).errors.items():
                self.add_error(self.field_of(path), for_page(why))
        except Problem as problem:
            self.add_error(None, for_page(problem))

    def field_of(self, path: str) -> str | None:
        """The field that shows an error which the API would name by this path, if any does."""
        return path if path in self.fields else None


class Line(forms.CharField):
    """One line of text, cleaned by the same rules as in the API."""

    def to_python(self, value: Any) -> str:
        try:
            return Text().to_internal_value(value or "")
        except serializers.ValidationError as error:
            raise forms.ValidationError([str(why) for why in error.detail]) from None


@contextmanager
def flashing_outcome(request: HttpRequest, success: str = "") -> Iterator[None]:
    """For a lone button, which has no form to show an error in."""
    try:
        yield
        messages.success(request, success)  # Django drops an empty one
    except Problem as problem:
        messages.error(request, for_page(problem))
