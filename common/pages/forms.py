"""How a page shows what a service refused: beside the form's field, or else as a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from rest_framework import serializers

from cardhall.rules import BadSetup
from common.api.inputs import Text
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
        except (Invalid, BadSetup) as invalid:
            for field, why in invalid.errors.items():
                self.add_error(field if field in self.fields else None, for_page(why))
        except Problem as problem:
            self.add_error(None, for_page(problem))


class Line(forms.CharField):
    """One line of text, cleaned by the same rules as in the API."""

    def to_python(self, value: Any) -> str:
        try:
            return Text().to_internal_value(value or "")
        except serializers.ValidationError as error:
            raise forms.ValidationError([str(why) for why in error.detail]) from None


@contextmanager
def flashing_problems(request: HttpRequest) -> Iterator[None]:
    """For a lone button, which has no form to show an error in."""
    try:
        yield
    except Problem as problem:
        messages.error(request, for_page(problem))
