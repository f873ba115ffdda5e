"""How a value is shown, in a list or on a record's page. Everything is escaped."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.admin.utils import quote
from django.db import models
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from cardhall.rules import GAMES

EMPTY = "–"
_TONES = {
    "good": ("active", "running", "playing", "online"),
    "warm": ("waiting", "open", "pending", "paused", "walkover", "timeout"),
    "bad": ("void", "cancelled", "suspended", "owner suspended", "failing", "forfeit", "locked out"),
}


def url_of(model: type[models.Model], pk: object) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_change", args=[quote(str(pk))])


def list_url(model: type[models.Model], **lookups: object) -> str:
    url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{url}?{urlencode({name: str(value) for name, value in lookups.items()})}" if lookups else url


def menu_title(url: object) -> str | None:
    """What the menu calls the page at this address, which is what the page calls itself too."""
    sidebar: Any = settings.UNFOLD["SIDEBAR"]
    items = (item for group in sidebar["navigation"] for item in group["items"])
    return next((item["title"] for item in items if str(item["link"]) == str(url)), None)


def link(model: type[models.Model], pk: object, text: object = None) -> str:
    return format_html('<a class="ch-link" href="{}">{}</a>', url_of(model, pk), text or pk) if pk else EMPTY


def badge(word: str, tone: str = "") -> str:
    tone = tone or next((tone for tone, words in _TONES.items() if word in words), "plain")
    return format_html('<span class="ch-badge ch-{}">{}</span>', tone, word.replace("_", " "))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[plain(value) for value in row] for row in rows]
    return render_to_string("admin/cardhall/table.html", {"headings": headings, "rows": cells})


def plain(value: object) -> str:
    match value:
        case None | "" | []:
            return EMPTY
        case bool():
            return "Yes" if value else "No"
        case int():
            return f"{value:,}"
        case float():
            return f"{round(value, 2):g}"
        case datetime():
            return format_html('<time class="ch-time" datetime="{}">{}</time>', value.isoformat(), f"{value:%F %T %Z}")
        case dict():
            return ", ".join(f"{name}: {each}" for name, each in value.items()) or EMPTY
        case list() | tuple():
            return ", ".join(map(str, value))
    return str(value)


def of_field(row: models.Model, field: "models.Field[Any, Any]") -> str:
    value = getattr(row, field.attname)
    if field.is_relation:
        other = getattr(row, field.name)
        return link(type(other), value, other)
    if field.name == "game" and value in GAMES:
        return GAMES[value].title
    if field.name in ("status", "kind"):
        return badge(value)
    return plain(dict(field.flatchoices).get(value, value) if field.choices else value)
