import io

from django.http import FileResponse

from common.errors import NotFound

from . import selectors
from .models import Version


def code_response(version: Version) -> FileResponse:
    """Always a download, so that no browser shows or runs it."""
    data = selectors.code_of(version)
    if data is None:
        raise NotFound(f"The code of version {version.number} was deleted.")
    return FileResponse(
        io.BytesIO(data),
        as_attachment=True,
        filename=version.filename,
        content_type="application/octet-stream",
        headers={"Cache-Control": "private, no-store"},
    )
