"""A tournament's class list. Only its organisers may use these routes."""

from functools import partial
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from common import limits
from common.api.inputs import Input, OrNull
from common.api.paging import page_of
from common.errors import Invalid
from games.api.replies import Shape
from players.api.base import ApiViewSet
from tournaments import class_list
from tournaments.models import Tournament
from tournaments.selectors.roster import Progress, find_class, link_of, progress
from tournaments.services import roster

from .requests import Moment


class Student(Shape):
    """A row of a class list."""

    id = s.IntegerField(source="student.pk")
    name = s.CharField(source="student.name")
    student_id = OrNull(source="student.student_id")
    email = OrNull(source="student.email")
    link = s.SerializerMethodField(help_text="This student's own invitation.")
    state = s.CharField(help_text="`not joined`, `not entered`, `no working version`, `in` or `withdrawn`.")
    owner = OrNull(source="student.owner", help_text="The account that used the link.")
    bot = OrNull(source="entry.name")
    version = OrNull(source="entry.version", help_text="The version that plays.")
    deadline = s.DateTimeField(source="student.deadline", allow_null=True, help_text="An extension.")

    def get_link(self, row: Progress) -> str:
        return link_of(self.context["request"], row.student)


class ClassListFile(Input):
    """A class list."""

    file = s.FileField(allow_empty_file=True)


class Extension(Input):
    """One student's own deadline."""

    deadline = Moment("Later than the class's. A date alone means the end of that day, and null takes it away.")


def _rows(request: Request, tournament: Tournament) -> list[Any]:
    return list(Student(progress(tournament), many=True, context={"request": request}).data)


@extend_schema(tags=["class lists"])
class Roster(ApiViewSet):
    @extend_schema(operation_id="get_roster", summary="Get the class list", responses=page_of(Student))
    @action(detail=True, url_path="roster", parser_classes=[MultiPartParser])
    def students(self, request: Request, id: str) -> Response:
        """Every student, by name, in one page."""
        return self.show_all(_rows(request, find_class(self.caller, id)))

    @extend_schema(
        operation_id="put_roster",
        summary="Upload the class list",
        request={"text/csv": OpenApiTypes.BINARY, "multipart/form-data": ClassListFile},
        responses=page_of(Student),
    )
    @students.mapping.put
    def upload(self, request: Request, id: str) -> Response:
        """A CSV whose headings name its columns of names, student ids and emails.

        Uploading again updates the list. A student who is missing from the file is removed, unless they have joined.
        """
        find_class(self.caller, id)
        file = request.FILES.get("file") if request.content_type.lower().startswith("multipart/") else request.stream
        if file is None:
            raise Invalid({"file": "Send a CSV as the body, or as the multipart field `file`."})
        rows = class_list.read(file.read(limits.BODY_BYTES + 1)).rows
        roster.upload(self.caller, id, rows, partial(link_of, request))
        return self.show_all(_rows(request, find_class(self.caller, id)))

    @extend_schema(operation_id="delete_roster", summary="Delete the class list", responses={204: None})
    @students.mapping.delete
    def delete_all(self, request: Request, id: str) -> Response:
        """Delete every name, id and address. Entries and results stay."""
        roster.delete(self.caller, id)
        return Response(status=204)

    @extend_schema(operation_id="extend_deadline", summary="Give an extension", request=Extension, responses=Student)
    @action(["patch"], detail=True, url_path="roster/<int:student>")
    def extend(self, request: Request, id: str, student: int) -> Response:
        """In a gauntlet the others play meanwhile. In the other formats they wait."""
        given = Extension.read(request.data)
        if "deadline" not in given:
            raise Invalid({"deadline": "Send a time, or null."})
        tournament = roster.extend(self.caller, id, student, given["deadline"]).tournament
        return Response(next(row for row in _rows(request, tournament) if row["id"] == student))

    @extend_schema(operation_id="delete_student", summary="Take a student off the list", responses={204: None})
    @extend.mapping.delete
    def delete_student(self, request: Request, id: str, student: int) -> Response:
        """Their entry stays, without their name."""
        roster.delete(self.caller, id, student)
        return Response(status=204)
