"""The only way that the admin changes anything: ask on a page of its own, and call a service, which records it."""

from contextlib import nullcontext
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.contrib import messages
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ObjectDoesNotExist
from django.db import models, transaction
from django.http import HttpRequest

from common.confirmations import Confirmation
from common.errors import Conflict, Invalid, NotFound, Problem, for_page

from .forms import Form

M = TypeVar("M", bound=models.Model)
_RECENT = 10


class OperationResult(NamedTuple):
    message: str
    about: models.Model | None = None
    """The row to redirect to, if not the operation's own."""


class Operation(Generic[M]):
    slug: ClassVar[str]
    title: ClassVar[str]
    icon: ClassVar[str]
    explanation: ClassVar[str]
    form_class: ClassVar[type[Form]] = Form
    site_route: ClassVar[str] = ""
    """If the site has a form for this, the button leads there."""
    dangerous: ClassVar[bool] = False
    for_superusers: ClassVar[bool] = False
    slow: ClassVar[bool] = False
    """Runs outside a transaction, since on SQLite a long transaction blocks every move."""

    row: M

    def __init__(self, request: HttpRequest, row: M | None = None) -> None:
        self.request = request
        self.operator: Any = request.user
        if row is not None:
            self.row = row

    def permitted(self) -> bool:
        return bool(self.operator.is_superuser) or not self.for_superusers

    def applies(self) -> bool:
        """Whether it would change the row. If not, it has no button, and a form opened earlier is refused."""
        return True

    def form(self, data: Any) -> Form:
        return self.form_class(data)

    def perform(self, given: dict[str, Any]) -> OperationResult:
        raise NotImplementedError

    def explain(self) -> str:
        """What its page says will happen. Override it where that depends on the row."""
        return self.explanation

    def confirmation(self) -> Confirmation:
        return Confirmation(self.title, self.explain(), self.title)

    @classmethod
    def button(cls, variant: Any) -> dict[str, Any]:
        """For Unfold. The operation's page is below the one that has the button."""
        return {"title": cls.title, "icon": cls.icon, "variant": variant, "path": f"{cls.slug}/"}

    def _applies_now(self) -> bool:
        """Operations on one model take turns, so that of two at once the second sees what the first did.

        They lock the model's ContentType, since locking the row could upset the order in which its services lock.
        """
        if hasattr(self, "row") and not self.slow:
            model = type(self.row)
            ContentType.objects.select_for_update(no_key=True).get(pk=ContentType.objects.get_for_model(model).pk)
            try:
                self.row.refresh_from_db()
            except ObjectDoesNotExist:
                raise gone(model) from None
        return self.applies()

    def attempt(self, form: Form) -> models.Model | None:
        """The row that it changed. None if it was refused, with the reason in the form or in a message."""
        if not form.is_valid():
            return None
        try:
            with nullcontext() if self.slow else transaction.atomic():
                applies = self._applies_now()
                if applies:
                    self.confirmation().check(self.request.POST.get("confirmed"))
                # It runs either way, since a service's own refusal says best why not.
                message, about = self.perform(form.cleaned_data)
                if not applies:
                    raise Conflict(f"Nothing was changed: “{self.title}” has been done already, or no longer applies.")
        except Problem as problem:
            if isinstance(problem, Invalid) and form.fields:
                for field, why in problem.errors.items():
                    form.add_error(field if field in form.fields else None, for_page(why))
            else:
                messages.error(self.request, for_page(problem))
            return None
        messages.success(self.request, message)
        return about or self.row


def gone(model: type[models.Model]) -> NotFound:
    return NotFound(f"Nothing was changed: that {model._meta.verbose_name} is gone. It may have been removed already.")


def history(row: models.Model) -> models.QuerySet[LogEntry]:
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(row), object_id=str(row.pk))
    return entries.select_related("user").order_by("-pk")[:_RECENT]
