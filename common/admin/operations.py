"""The only way that the admin changes anything: ask on a page of its own, call a service, and record it."""

from contextlib import nullcontext
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.contrib import messages
from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import models, transaction
from django.http import HttpRequest

from common.errors import Invalid, Problem
from common.wording import for_page

from .forms import Form

M = TypeVar("M", bound=models.Model)
_RECENT = 10


class Done(NamedTuple):
    message: str
    about: models.Model | None = None
    """Whose history it goes in, and whose page comes next, if not the operation's own row."""


class Operation(Generic[M]):
    slug: ClassVar[str]
    title: ClassVar[str]
    icon: ClassVar[str]
    explanation: ClassVar[str]
    form_class: ClassVar[type[Form]] = Form
    dangerous: ClassVar[bool] = False
    for_superusers: ClassVar[bool] = False
    slow: ClassVar[bool] = False
    """Recorded after its service commits, rather than with it: on SQLite a transaction holds up every move."""

    row: M

    def __init__(self, request: HttpRequest, row: M | None = None) -> None:
        self.request = request
        self.operator: Any = request.user
        if row is not None:
            self.row = row

    def permitted(self) -> bool:
        return bool(self.operator.is_superuser) or not self.for_superusers

    def applies(self) -> bool:
        """Whether its button is worth showing. The service has the last word."""
        return True

    def form(self, data: Any) -> Form:
        return self.form_class(data)

    def perform(self, given: dict[str, Any]) -> Done:
        raise NotImplementedError

    def attempt(self, form: Form) -> models.Model | None:
        """The row that it changed. None if it was refused, with the reason in the form or in a message."""
        if not form.is_valid():
            return None
        try:
            with nullcontext() if self.slow else transaction.atomic():
                message, about = self.perform(form.cleaned_data)
                about = about or self.row
                flag = CHANGE if hasattr(self, "row") else ADDITION
                LogEntry.objects.log_actions(self.operator.pk, [about], flag, message)
        except Problem as problem:
            if isinstance(problem, Invalid) and form.fields:
                form.show(problem.errors)
            else:
                messages.error(self.request, for_page(problem))
            return None
        messages.success(self.request, message)
        return about


def recorded(row: models.Model) -> models.QuerySet[LogEntry]:
    return LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(row), object_id=str(row.pk))


def history(row: models.Model) -> models.QuerySet[LogEntry]:
    return recorded(row).select_related("user").order_by("-pk")[:_RECENT]
