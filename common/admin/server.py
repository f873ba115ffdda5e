from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from common.models import Heartbeat, RateCount

from . import display
from .read_only import ReadOnlyAdmin

admin.site.index_title = "Dashboard"


@admin.register(LogEntry)
class StaffActions(ReadOnlyAdmin):
    columns = ("action_time", "user", "about", "change_message")
    search_fields = ("user", "object_repr", "object_id", "change_message")
    search_help_text = "Who did it, to what, or what was done"
    list_filter = ("action_time",)

    def about(self, entry: LogEntry) -> str:
        model = ContentType.objects.get_for_id(entry.content_type_id).model_class() if entry.content_type_id else None
        has_page = model is not None and self.admin_site.is_registered(model)
        return display.link(model, entry.object_id, entry.object_repr) if model and has_page else entry.object_repr


@admin.register(Heartbeat)
class Heartbeats(ReadOnlyAdmin):
    columns = ("name", "at", "downtime_ms")
    search_fields = ("name",)
    list_filter = ("at",)


@admin.register(RateCount)
class RateCounts(ReadOnlyAdmin):
    columns = ("key", "count", "expires_at")
    ordering = ("-expires_at",)
    sortable_by = ("count", "expires_at")
    search_fields = ("key",)
    search_help_text = "An address, or words from a limit"
    list_filter = ("expires_at",)
