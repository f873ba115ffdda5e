"""CSV that a spreadsheet opens as it was written."""

import re

from django.http import HttpResponse

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would take for a formula, a number, a date or a truth value. `#3`, a version, stays text.
_NOT_TEXT = re.compile(rf"(?!#[0-9])[^a-z]|(true|false)$|{_MONTH}[-/., ]*\d", re.IGNORECASE)


def as_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def csv_download(text: str, filename: str) -> HttpResponse:
    download = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return HttpResponse(text, content_type="text/csv; charset=utf-8", headers=download)
