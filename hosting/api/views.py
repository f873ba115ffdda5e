import gzip
import io
import re
from collections.abc import Iterable

from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from common import rates
from common.api.json import AlwaysJSON, Parser
from common.api.paging import PageQuery, page_of
from common.errors import Invalid, NotFound
from common.grouping.lanes import LaneName, in_lane
from hosting import limits, selectors, uploads
from hosting.models import Runner
from hosting.services import versions
from players.api.base import IDEMPOTENCY_KEY, ApiViewSet
from players.selectors import own_bot

from . import serializers

_BYTES = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class _LargeJSON(Parser):
    most_bytes = uploads.JSON_BYTES


class _JSONOrMultipart(AlwaysJSON):
    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return MultiPartParser() if _is_multipart(request) else _LargeJSON()


def _is_multipart(request: Request) -> bool:
    return request.content_type.lower().startswith("multipart/")


@extend_schema(tags=["hosted bots"])
@in_lane(LaneName.DEFAULT, body_limit=uploads.BODY_BYTES)
class Versions(ApiViewSet):
    content_negotiation_class = _JSONOrMultipart
    parser_classes = (_LargeJSON, MultiPartParser)

    @extend_schema(operation_id="list_versions", parameters=[PageQuery], responses=page_of(serializers.Version))
    def list(self, request: Request, name: str) -> Response:
        """List your bot's versions, oldest first."""
        listed = selectors.versions_of(own_bot(self.caller, name))
        return self.show_page(serializers.Version, PageQuery.query(request), listed, "number")

    @extend_schema(
        operation_id="upload_version",
        parameters=[IDEMPOTENCY_KEY],
        request={"application/json": serializers.NewVersion, "multipart/form-data": serializers.NewVersionFile},
        responses={201: serializers.Version},
    )
    def create(self, request: Request, name: str) -> Response:
        """Upload a version of your bot.

        Its `status` is `checking` at first. If it becomes `ready` it takes over, for matches dealt from then on.
        """
        bot = own_bot(self.caller, name)
        versions.check_may_upload(bot)
        if _is_multipart(request):
            try:
                given = serializers.NewVersionFile.read(dict(request.data.items()))
            except ParseError as error:
                raise Invalid({"body": str(error)}) from None
            upload = uploads.from_file(given["file"])
        else:
            given = serializers.NewVersion.read(request.data)
            upload = uploads.from_texts(given["files"])
        label = given["label"] or ""
        number = self.create_once(lambda: str(versions.add(bot, upload, label).number), label, upload.sha256)
        return Response(serializers.Version(selectors.get_version(bot, int(number))).data, status=201)


@extend_schema(tags=["hosted bots"])
class OneVersion(ApiViewSet):
    lookup_field = "number"
    lookup_value_converter = "int"

    @extend_schema(operation_id="get_version", responses=serializers.Version)
    def retrieve(self, request: Request, name: str, number: int) -> Response:
        """Read a version, and how its check went."""
        return Response(serializers.Version(selectors.get_version(own_bot(self.caller, name), number)).data)

    @extend_schema(operation_id="get_version_code", responses=_BYTES)
    @action(detail=True)
    def code(self, request: Request, name: str, number: int) -> FileResponse:
        """Download the upload as it came.

        Several `files` come back as a zip.
        """
        version = selectors.get_version(own_bot(self.caller, name), number)
        if (data := selectors.code_of(version)) is None:
            raise NotFound(f"The code of version {number} was deleted.")
        return self.download(io.BytesIO(data), version.filename, "application/octet-stream")

    @extend_schema(operation_id="delete_version_code", responses={204: None})
    @code.mapping.delete
    def delete_code(self, request: Request, name: str, number: int) -> Response:
        """Delete the code of a version that no longer plays."""
        versions.delete_code(selectors.get_version(own_bot(self.caller, name), number))
        return Response(status=204)

    @extend_schema(operation_id="activate_version", request=None, responses=serializers.Version)
    @action(["post"], detail=True)
    def activate(self, request: Request, name: str, number: int) -> Response:
        """Go back to a version, for matches dealt from now on."""
        version = selectors.get_version(own_bot(self.caller, name), number)
        versions.activate(version)
        return Response(serializers.Version(version).data)


@extend_schema(tags=["hosted bots"])
class Runners(ApiViewSet):
    lookup_field = "sha256"
    permission_classes = (AllowAny,)

    @extend_schema(operation_id="get_runner", responses={(200, "application/wasm"): OpenApiTypes.BINARY})
    def retrieve(self, request: Request, sha256: str) -> HttpResponse:
        """Download the Python runner that an export names.

        With it and the bots' files, the kit plays the match again to the unit of fuel.
        """
        stored = Runner.objects.filter(pk=sha256)
        if not (re.fullmatch("[0-9a-f]{64}", sha256) and stored.exists()):
            raise NotFound("This server has no runner with this hash. Ask the server that played the match.")
        rates.spend(limits.RUNNER_DOWNLOADS, rates.client_address(request))
        data, headers = bytes(stored.get().data), {"Cache-Control": "max-age=31536000", "Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return HttpResponse(data, content_type="application/wasm", headers={**headers, "Content-Encoding": "gzip"})
        return HttpResponse(gzip.decompress(data), content_type="application/wasm", headers=headers)
