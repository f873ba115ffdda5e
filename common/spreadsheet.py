"""CSV that a spreadsheet opens as it was written."""

import csv
import io
import re
from collections.abc import Iterable

from django.http import HttpResponse

_FORMULA = r"\s*[-=+@＝＋－＠].*|[\t\r\n].*"
_MONTH = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
# A short whole number is shown as it was written, so it needs no guard. One with a leading zero does.
_NUMBER_OR_DATE = rf"(?![1-9]\d{{0,10}}$)(?=.*\d)(\d|[-+/.,:%$€£() ]|{_MONTH}|(?<=\d)[et](?=[-+\d])|(?<=[\d ])[ap]m)+"
_MISREAD = re.compile(rf"{_FORMULA}|{_NUMBER_OR_DATE}|true|false|#[a-z].*", re.IGNORECASE | re.DOTALL)


def as_text(text: str) -> str:
    """Guards what a spreadsheet would take for a formula, a number, a date, a truth value or an error."""
    return f"'{text}" if _MISREAD.fullmatch(text) else text


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([str(cell).lower() if isinstance(cell, bool) else cell for cell in row] for row in rows)
    return out.getvalue()


def csv_download(text: str, filename: str, *, bom: bool = False) -> HttpResponse:
    """Without a byte-order mark, Excel garbles names such as Müller. With one, a program may misread a heading."""
    download = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return HttpResponse(
        text.encode("utf-8-sig" if bom else "utf-8"), content_type="text/csv; charset=utf-8", headers=download
    )
