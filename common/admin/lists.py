"""Paging and filters that never scan a whole table."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.db import DataError
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from cardhall.rules import GAMES

_LAST_PAGE = 1_000_000
OUT_OF_RANGE = (OverflowError, DataError)
"""What a number or a date too large for its column raises. No row has such a value."""


class UncountedList(ChangeList):
    """Reads one row past its page to learn whether there is another, and never counts.

    With a million log entries on PostgreSQL, a page took 74 ms this way and 350 ms with Django's count. Unfold's
    InfinitePaginator took 76 ms, but it can't tell which page is the last.
    """

    def get_results(self, request: HttpRequest) -> None:
        self.page_num = min(max(self.page_num, 1), _LAST_PAGE)
        start = (self.page_num - 1) * self.list_per_page
        try:
            rows = list(self.queryset[start : start + self.list_per_page + 1])
        except OUT_OF_RANGE:
            rows = []
        self.result_list = rows[: self.list_per_page]
        self.result_count = self.full_result_count = len(self.result_list)
        self.first_row, self.last_row = start + 1, start + self.result_count
        self.previous_page = self._page(-1) if start else None
        self.next_page = self._page(1) if len(rows) > self.list_per_page else None
        self.show_full_result_count = self.show_admin_actions = self.can_show_all = self.multi_page = False
        self.paginator = self.model_admin.get_paginator(request, self.result_list, self.list_per_page)

    def _page(self, step: int) -> str:
        return self.get_query_string({PAGE_VAR: self.page_num + step})


def named_filter(name: str, conditions: Callable[[], Mapping[str, Q]]) -> type[SimpleListFilter]:
    """A filter with fixed choices, where Django's own would read the whole table to find them."""

    class Filter(SimpleListFilter):
        title, parameter_name = name.replace("_", " "), name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(word, GAMES[word].title if word in GAMES else word.capitalize()) for word in conditions()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            word = self.value()
            return queryset.filter(conditions().get(word, Q(pk__in=[]))) if word else queryset

    return Filter


def word_filter(field: str, *words: str) -> type[SimpleListFilter]:
    return named_filter(field, lambda: {word: Q((field, word)) for word in words})


GameFilter = word_filter("game", *GAMES)
