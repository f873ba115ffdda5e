from django.contrib import admin
from django.db.models import Q

from common.admin.lists import named_filter
from common.admin.read_only import ReadOnlyAdmin
from games.models import Match, NoteBatch


@admin.register(NoteBatch)
class NoteBatches(ReadOnlyAdmin):
    """Says that notes exist. Their text is for the bot's owner alone."""

    columns = ("id", "match", "seat", "size")
    deferred_fields = ("notes",)
    search_fields = ("match",)
    search_help_text = "A match's id"
    list_filter = (named_filter("match_status", lambda: {word: Q(match__status=word) for word in Match.Status.values}),)
