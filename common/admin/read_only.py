"""The base of every model's admin. It shows, searches and filters only the fields that a subclass names.

It has its own row page and operations, after a trial of a plain read-only ModelAdmin with Unfold 0.91's actions:

- There `?seed__startswith=` told whether a guess at a running match's seed was right, though no page showed the seed.
- An action without a dialog ran on a GET, with no CSRF check. With a dialog it is a fragment for htmx, not a page that
  Back, a reload or a link can return to.
- An action has no transaction, no record of who ran it and no way to show a refusal, so `Operation` would still be
  needed. Only its routing here would go.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from django.apps import apps
from django.contrib import admin, messages
from django.contrib.admin.utils import label_for_field, unquote
from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import Prefetch, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.http import urlencode
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods, require_safe
from unfold.enums import ActionVariant

from . import display, search
from .lists import OUT_OF_RANGE, UncountedList
from .operations import Operation, gone, history

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    from unfold.admin import ModelAdmin

_COMPARISONS = ("", "exact", "gte", "lt", "isnull")


class ReadOnlyAdmin(ModelAdmin):
    columns: ClassVar[Sequence[str]]
    """Fields and methods for the list. The first is the link to a row's page."""
    details: ClassVar[Sequence[str]] = ()
    """Further fields and methods, for a row's page only."""
    deferred_fields: ClassVar[Sequence[str]] = ()
    """Secret or bulky fields, which queries never load."""
    operations: ClassVar[Sequence[Operation]] = ()
    add_operation: ClassVar[Operation | None] = None
    site_path: ClassVar[str] = ""
    """A row's address on the site, as a format string."""
    related_lists: ClassVar[Mapping[str, str]] = {}
    """The models whose lists a row's page links to, each with its field that holds the row's key."""

    search_any_word: ClassVar[bool] = False
    """Whether a search for two words finds the rows with either, rather than those with both."""

    actions = None
    list_per_page = 50
    ordering: ClassVar[Any] = ("-pk",)
    sortable_by: ClassVar[Any] = ()
    show_facets = admin.ShowFacets.NEVER

    def __init__(self, model: type[models.Model], admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        self._fields = {field.name: field for field in self.opts.concrete_fields}
        self.list_display = [self._cell(name) for name in self.columns]
        self._facts = [*self.list_display, *map(self._cell, self.details)]

    def _cell(self, name: str) -> str:
        """The name of the method that displays a column. For a model field, this makes that method."""
        if name not in self._fields:
            return name
        field = self._fields[name]

        @admin.display(description=field.verbose_name, ordering=name if name in self.sortable_by else None)
        def show(row: models.Model) -> str:
            if field.is_relation and name == self.columns[0]:
                return str(getattr(row, name))
            return display.of_field(row, field)

        setattr(self, f"{name}_cell", show)
        return f"{name}_cell"

    # What a subclass may add to a row's page.

    def related(self, row: Any) -> dict[str, str]:
        """The titles and addresses of lists about this row."""
        lists = {display.list_url(apps.get_model(label)): field for label, field in self.related_lists.items()}
        return {str(display.menu_title(url)): f"{url}?{urlencode({field: row.pk})}" for url, field in lists.items()}

    def panels(self, row: Any) -> dict[str, str]:
        """Titles and `display.table`s."""
        return {}

    # All staff may look, and only operations change anything.

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.has_permission(request)

    has_module_permission = has_view_permission

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission

    # Lists.

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[UncountedList]:
        return UncountedList

    def get_sortable_by(self, request: HttpRequest) -> list[Any]:
        return [f"{name}_cell" for name in self.sortable_by]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        """Prefetches related rows, since with a join the database may stop using the index that orders the list."""
        related = [
            Prefetch(name, other.model._default_manager.defer(*other.deferred_fields))
            for name, other in self._relations()
        ]
        return super().get_queryset(request).defer(*self.deferred_fields).prefetch_related(*related)

    def _relations(self) -> Iterator[tuple[str, "ReadOnlyAdmin"]]:
        for name in (*self.columns, *self.details):
            if name in self._fields and (other := self._admin_of(name)):
                yield name, other

    def _admin_of(self, name: str) -> Any:
        model: Any = self._fields[name].related_model
        return model and self.admin_site.get_model_admin(model)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only the list's filters and relations. Django allows any field, which lets a secret be guessed."""
        filters = [getattr(each, "parameter_name", each) for each in self.list_filter]
        name, _, comparison = lookup.partition("__")
        return name in (*filters, *dict(self._relations())) and comparison in _COMPARISONS

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def named(self, term: str) -> Q:
        """Which rows the term names, when another list is searched by its relation to this model."""
        return Q(pk=term.lower())

    def found_by(self, name: str, term: str) -> Q:
        """The condition for one search field. Ids and relations match exactly, so that an index is used."""
        if other := self._admin_of(name):
            return Q((f"{name}__in", list(other.model.objects.filter(other.named(term)).values_list("pk", flat=True))))
        return Q(pk=term.lower()) if name == "id" else Q((f"{name}__icontains", term))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[QuerySet[Any], bool]:
        """A row is found by the whole text, or by each of its words."""
        term = search.subject(search_term)
        if not term:
            return queryset, False
        condition, words = self._found_by_any_field(term), search.words(term)
        if words and words != [term]:
            condition |= Q(*map(self._found_by_any_field, words), _connector=Q.OR if self.search_any_word else Q.AND)
        return queryset.filter(condition), False

    def _found_by_any_field(self, term: str) -> Q:
        return Q(*(self.found_by(name, term) for name in self.search_fields), _connector=Q.OR)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        title = display.menu_title(request.path) or capfirst(self.opts.verbose_name_plural)
        response: Any = super().changelist_view(request, {"title": title})
        if (add := self.add_operation) and add.permitted(request.user, None) and hasattr(response, "context_data"):
            response.context_data["actions_list"] = [add.button(ActionVariant.PRIMARY)]
        return response  # type: ignore[no-any-return]

    # Pages.

    def get_urls(self) -> list[URLPattern]:
        for_staff, prefix = self.admin_site.admin_view, f"{self.opts.app_label}_{self.opts.model_name}"
        operation_page = for_staff(require_http_methods(["GET", "HEAD", "POST"])(self._operation_page))
        return [
            path("", for_staff(require_safe(self.changelist_view)), name=f"{prefix}_changelist"),
            *([path("add/", operation_page, {"operation": self.add_operation})] if self.add_operation else []),
            *(path(f"<path:object_id>/{each.slug}/", operation_page, {"operation": each}) for each in self.operations),
            path("<path:object_id>/", for_staff(require_safe(self._row_page)), name=f"{prefix}_change"),
        ]

    def _row(self, request: HttpRequest, object_id: str) -> models.Model | None:
        try:
            return self.get_object(request, unquote(object_id))
        except OUT_OF_RANGE:
            return None

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        request.current_app = self.admin_site.name
        shared = self.admin_site.each_context(request) | {"opts": self.opts}
        return TemplateResponse(request, f"admin/cardhall/{template}.html", shared | context)

    def _show(self, row: models.Model, names: Sequence[Any]) -> list[tuple[Any, str]]:
        return [(label_for_field(name, self.model, self), getattr(self, name)(row)) for name in names]

    def _row_page(self, request: HttpRequest, object_id: str) -> HttpResponse:
        row = self._row(request, object_id)
        if row is None:
            raise Http404
        offered = [op for op in self.operations if op.permitted(request.user, row) and op.applies(request.user, row)]
        return self._page(
            request,
            "record",
            title=str(row),
            original=row,
            facts=self._show(row, self._facts),
            panels=self.panels(row) | (history(row) if self.operations else {}),
            related=self.related(row),
            public_url=self.site_path.format(row=row),
            actions_detail=[operation.button(ActionVariant.DEFAULT) for operation in offered],
        )

    def _operation_page(self, request: HttpRequest, operation: Operation, object_id: str = "") -> HttpResponse:
        row = self._row(request, object_id) if object_id else None
        if object_id and row is None:
            messages.warning(request, gone(self.model).detail)
            return redirect(display.list_url(self.model))
        if not operation.permitted(request.user, row):
            raise PermissionDenied
        if operation.site_route:
            return redirect(operation.site_route, *([row.pk] if row else []))
        form = operation.form(request.POST if request.method == "POST" else None, row)
        if form.is_valid() and (changed := operation.attempt(request, row, form)):
            return redirect(_page_of(changed))
        back = _page_of(row) if row else display.list_url(self.model)
        if form.is_bound and not form.fields:
            return redirect(back)
        facts = self._show(row, self.list_display) if row else ()
        context = {"operation": operation, "confirmation": operation.confirmation(row), "form": form, "facts": facts}
        return self._page(request, "operation", title=operation.title, original=row, back=back, **context)


def _page_of(row: models.Model) -> str:
    """Its list, if an operation has removed it."""
    model = type(row)
    return (
        display.url_of(model, row.pk) if model._default_manager.filter(pk=row.pk).exists() else display.list_url(model)
    )
