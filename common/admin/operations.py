"""The only way that the admin changes anything: ask on a page of its own, and call a service, which records it."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ObjectDoesNotExist
from django.db import models, transaction
from django.http import HttpRequest

from common.confirmations import Confirmation
from common.errors import Conflict, Invalid, NotFound, Problem, for_page

from .display import table
from .forms import Form

_RECENT = 10

Outcome = str | tuple[str, models.Model | None]
"""What to tell the operator, and the row to go to if that is not the operation's own."""


class StaffRequest(HttpRequest):
    user: Any


@dataclass(frozen=True)
class Operation:
    """Decorates a function of the request, the row and the form's fields. The page shows the function's docstring."""

    slug: str
    title: str
    icon: str
    form: type[Form] = Form
    permitted: Callable[[Any, Any], bool] = lambda operator, row: True
    applies: Callable[[Any, Any], bool] = lambda operator, row: True
    """Whether it would change the row. If not, it has no button, and a form opened earlier is refused."""
    effects: Callable[[Any], Iterable[str]] = lambda row: ()
    """Further paragraphs for its page, which depend on the row."""
    site_route: str = ""
    """If the site has a form for this, the button leads there, and no function is needed."""
    dangerous: bool = False
    slow: bool = False
    """Runs outside a transaction, since on SQLite a long transaction blocks every move."""
    perform: Any = None

    do_not_call_in_templates = True

    def __call__(self, perform: Callable[..., Outcome]) -> "Operation":
        return replace(self, perform=perform)

    def confirmation(self, row: Any) -> Confirmation:
        explanation = " ".join((self.perform.__doc__ or "").split())
        return Confirmation(self.title, "\n\n".join(filter(None, [explanation, *self.effects(row)])), self.title)

    def button(self, variant: Any) -> dict[str, Any]:
        """For Unfold. The operation's page is below the one that has the button."""
        return {"title": self.title, "icon": self.icon, "variant": variant, "path": f"{self.slug}/"}

    def attempt(self, request: HttpRequest, row: models.Model | None, form: Form) -> models.Model | None:
        """The row that it changed. None if it was refused, with the reason in the form or in a message."""
        try:
            with nullcontext() if self.slow else transaction.atomic():
                if row and not self.slow:
                    _take_turn(row)
                if applies := self.applies(request.user, row):
                    self.confirmation(row).check(request.POST.get("confirmed"))
                # It runs either way, since a service's own refusal says best why not.
                outcome = self.perform(request, row, **form.cleaned_data)
                if not applies:
                    raise Conflict(f"Nothing was changed: “{self.title}” has been done already, or no longer applies.")
        except Problem as problem:
            if isinstance(problem, Invalid) and form.fields:
                for field, why in problem.errors.items():
                    form.add_error(field if field in form.fields else None, for_page(why))
            else:
                messages.error(request, for_page(problem))
            return None
        message, about = (outcome, None) if isinstance(outcome, str) else outcome
        messages.success(request, message)
        return about or row


def _take_turn(row: models.Model) -> None:
    """Operations on one model take turns, so that of two at once the second sees what the first did.

    They lock the model's ContentType, since locking the row could upset the order in which its services lock.
    """
    ContentType.objects.select_for_update(no_key=True).get(pk=ContentType.objects.get_for_model(row).pk)
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        raise gone(type(row)) from None


def gone(model: type[models.Model]) -> NotFound:
    return NotFound(f"Nothing was changed: that {model._meta.verbose_name} is gone. It may have been removed already.")


def history(row: models.Model) -> dict[str, str]:
    """The panel of what staff have lately done to this row, if anything."""
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(row), object_id=str(row.pk))
    recent = entries.order_by("-pk").values_list("action_time", "user__name", "change_message")[:_RECENT]
    return {"Staff actions": table(["When", "Who", "What"], recent)} if recent else {}
