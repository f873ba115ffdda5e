from django.contrib import admin
from django.db.models import Q

from common.admin.lists import named_filter
from common.admin.read_only import ReadOnlyAdmin
from games.models import Match, Rematch


@admin.register(Rematch)
class Rematches(ReadOnlyAdmin):
    columns = ("past", "match")
    search_fields = ("past", "match")
    search_help_text = "Either match's id"
    list_filter = (named_filter("match_status", lambda: {word: Q(match__status=word) for word in Match.Status.values}),)
