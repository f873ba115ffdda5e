"""Lists are `{results, next}`, paged by a cursor, so that page 1,000 costs what page 1 does."""

import base64
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import orjson
from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from common import limits
from common.errors import Invalid

from .inputs import Count, Input

M = TypeVar("M", bound=Model)


class PageQuery(Input):
    """Subclass it to add a list's filters."""

    cursor = serializers.CharField(required=False, max_length=300, help_text="Follow `next` rather than set this.")
    limit = Count(min_value=1, max_value=limits.LARGEST_PAGE, default=limits.PAGE_SIZE)


@cache
def page_of(item: type[serializers.Serializer[Any]]) -> type[serializers.Serializer[Any]]:
    """The schema of a list."""
    fields = {"results": item(many=True), "next": serializers.CharField(allow_null=True)}
    shape = type(f"{item.__name__}Page", (serializers.Serializer,), fields)
    return extend_schema_serializer(many=False)(shape)  # or a `list` action would be said to give an array of pages


def page_or_csv(item: type[serializers.Serializer[Any]]) -> dict[Any, Any]:
    return {(200, "application/json"): page_of(item), (200, "text/csv"): OpenApiTypes.STR}


def next_url(request: Request, parameter: str, value: str | int) -> str:
    return replace_query_param(request.build_absolute_uri(), parameter, value)


def page(
    request: Request, query: dict[str, Any], items: QuerySet[M], order: Sequence[str], show: Callable[[M], Any]
) -> Response:
    """`query` is what a PageQuery read. The fields of `order` are the model's own, and together are unique."""
    shown, cursor = take_page(items, order, query.get("cursor"), query["limit"])
    following = cursor and next_url(request, "cursor", cursor)
    return Response({"results": [show(item) for item in shown], "next": following})


def take_page(items: QuerySet[M], order: Sequence[str], cursor: str | None, limit: int) -> tuple[list[M], str | None]:
    """The items past a cursor, and the cursor of those that follow, if any do."""
    if cursor:
        items = items.filter(_past(items.model, order, cursor))
    found = list(items.order_by(*order)[: limit + 1])
    if len(found) <= limit:
        return found, None
    place = orjson.dumps([getattr(found[limit - 1], field.lstrip("-")) for field in order])
    return found[:limit], base64.urlsafe_b64encode(place).decode().rstrip("=")


def _past(model: type[Model], order: Sequence[str], cursor: str) -> Q:
    past, level = Q(), Q()
    try:
        place = orjson.loads(base64.urlsafe_b64decode(cursor + "=="))
        for field, given in zip(order, place, strict=True):
            name = field.lstrip("-")
            column: Any = model._meta.get_field(name)
            value = column.to_python(given)
            column.run_validators(value)
            if value is None or "\0" in str(value):
                raise ValueError(given)
            past |= level & Q(**{f"{name}__{'lt' if field.startswith('-') else 'gt'}": value})
            level &= Q(**{name: value})
    except (ValueError, TypeError, OverflowError, ValidationError):
        raise Invalid({"cursor": "Not a cursor of this list. Follow the `next` address."}) from None
    return past
