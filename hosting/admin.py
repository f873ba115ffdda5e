"""Staff see that versions exist, and how their checks went. The code, and problems that quote it, stay unread."""

from django.contrib import admin

from common.admin import display
from common.admin.read_only import ReadOnlyAdmin
from games.models import Incident

from .models import Activation, Runner, Version


@admin.register(Version)
class Versions(ReadOnlyAdmin):
    columns = ("created_at", "bot", "number", "label", "status", "games", "size")
    details = ("filename", "sha256", "code_hash")
    deferred_fields = ("problem",)
    search_fields = ("bot", "label")
    search_help_text = "A bot's name, or part of a label"
    list_filter = ("status", "created_at")

    def related(self, row: Version) -> dict[str, str]:
        return {"The bot's incidents": display.list_url(Incident, player=row.bot_id)}


@admin.register(Activation)
class Activations(ReadOnlyAdmin):
    columns = ("at", "bot", "version")
    search_fields = ("bot",)
    search_help_text = "A bot's name"
    list_filter = ("at",)


@admin.register(Runner)
class Runners(ReadOnlyAdmin):
    columns = ("sha256", "created_at")
    details = ("source_digest",)
    deferred_fields = ("data",)
    search_fields = ("sha256",)
    search_help_text = "A hash from an export"
    list_filter = ("created_at",)
