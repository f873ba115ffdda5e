"""Bots' incidents and webhooks."""

from django.contrib import admin
from django.db.models import Q

from common.admin import display
from common.admin.lists import named_filter
from common.admin.read_only import ReadOnlyAdmin
from games.models import Incident, Webhook


@admin.register(Incident)
class Incidents(ReadOnlyAdmin):
    columns = ("at", "player", "kind", "match", "what_happened")
    search_fields = ("player", "match")
    search_help_text = "A bot's name, or a match's id"
    list_filter = ("kind", "at")

    def what_happened(self, incident: Incident) -> str:
        """A traceback quotes the bot's code, which only its owner may read."""
        return incident.detail if incident.kind == Incident.Kind.ERROR else incident.told()


@admin.register(Webhook)
class Webhooks(ReadOnlyAdmin):
    columns = ("player", "state", "failures", "last_called_at", "due_at", "last_error")
    deferred_fields = ("seen", "results")
    sortable_by = ("failures", "last_called_at")
    search_fields = ("player", "last_error")
    search_help_text = "A bot's name, or words from an error"
    list_filter = (named_filter("state", lambda: {"failing": Q(failures__gt=0), "healthy": Q(failures=0)}),)

    def state(self, hook: Webhook) -> str:
        return display.badge("failing" if hook.failures else "healthy")

    def related(self, row: Webhook) -> dict[str, str]:
        return {"Incidents": display.list_url(Incident, player=row.pk)}
