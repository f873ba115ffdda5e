"""Reading what a request uploads, for the API and the site alike."""

from collections.abc import Mapping

from django.core.files.uploadedfile import UploadedFile

from cardhall.sandbox import BadUpload, Upload, limits, read_files, read_upload
from cardhall.sandbox.errors import UploadTooLarge
from cardhall.sandbox.uploads import check_size
from common.errors import Invalid, Problem, TooLarge

# Room for the rest of a form around the largest file. JSON takes far more memory to read, and is for small bots.
BODY_BYTES = limits.UPLOAD_BYTES + 64 * 1024
JSON_BYTES = 8 * limits.MB


def from_file(file: UploadedFile) -> Upload:
    try:
        check_size(file.size or 0)
        return read_upload(file.name or "", file.read())
    except BadUpload as refusal:
        raise _problem("file", refusal) from None


def from_texts(files: Mapping[str, str | bytes], field: str = "files") -> Upload:
    try:
        return read_files(files)
    except BadUpload as refusal:
        raise _problem(field, refusal) from None


def _problem(field: str, refusal: BadUpload) -> Problem:
    return TooLarge(str(refusal)) if isinstance(refusal, UploadTooLarge) else Invalid({field: str(refusal)})
