"""Reads a class list, as a school's system or a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from charset_normalizer import from_bytes
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from common import limits
from common.errors import Invalid, TooLarge

# For each column, its headings with only their letters. Those that come first say more, and win.
_HEADINGS = {
    "name": ("fullname", "studentname", "name", "displayname", "student", "pupil"),
    "first": ("firstname", "givenname", "forename", "firstnames", "givennames", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "student_id": (
        *("studentid", "studentnumber", "studentno", "studentidnumber", "matriculationnumber", "sisuserid"),
        *("orgdefinedid", "idnumber", "sid", "id"),
    ),
    "email": ("studentemail", "emailaddress", "email", "mail"),
}
_JOINERS = "\u200c\u200d"  # invisible, but part of how Persian and Indic names are spelt
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADINGS = 30
_LENGTHS = {"name": limits.STUDENT_NAME_LENGTH, "student_id": limits.STUDENT_ID_LENGTH, "email": 254}

Columns = dict[str, int]


class Row(NamedTuple):
    name: str
    student_id: str
    email: str

    @property
    def keys(self) -> dict[str, str]:
        """What tells this student from the others, surest first. A spreadsheet drops an id's leading zeros."""
        return {"student id": self.student_id.lstrip("0").casefold(), "email": self.email, "name": self.name.casefold()}


class ClassList(NamedTuple):
    rows: list[Row]
    headings: dict[str, str]
    """The heading that each column was found under."""


def read(data: bytes) -> ClassList:
    """Raises Invalid, naming each row that is wrong."""
    if len(data) > limits.BODY_BYTES:
        raise TooLarge(
            f"A class list may take {limits.BODY_BYTES // 1024} KB. Delete the columns that it doesn't need."
        )
    decoded = from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise Invalid({"file": "This is not a CSV file. In your spreadsheet, choose Save as, and then CSV."})
    separator, heading_row = _find_headings(text)
    table = list(_table(text, separator, strict=True))
    headings = table[heading_row]
    columns, rows, errors = _columns(headings, heading_row + 1), {}, {}
    for number, cells in enumerate(table[heading_row + 1 :], heading_row + 2):
        if any(cells) and cells != headings:
            try:
                rows[number] = _row(cells, columns, len(headings))
            except ValueError as problem:
                errors[f"row {number}"] = str(problem)
    if errors := errors | _clashes(rows) | _strays(rows):
        raise Invalid(errors)
    if len(set(rows.values())) > limits.ENTRANTS:
        raise TooLarge(f"A class list may have {limits.ENTRANTS} students.")
    if not rows:
        raise Invalid({"file": "It has headings, but no students."})
    return ClassList(list(dict.fromkeys(rows.values())), {column: headings[at] for column, at in columns.items()})


def _table(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield [_clean(cell) for cell in cells]
            number += 1
    except csv.Error:
        raise Invalid({f"row {number}": 'Its quotation marks (") do not pair up.'}) from None


def _clean(cell: str) -> str:
    """Without the `'007` or `="007"` that keeps a spreadsheet from reading a number."""
    words = unicodedata.normalize("NFC", cell).split()
    text = "".join(letter for letter in " ".join(words) if letter.isprintable() or letter in _JOINERS)
    return re.sub(r"""^(?:'(\d.*)|="(.*)")$""", r"\1\2", text)


def _letters(heading: str) -> str:
    return re.sub(r"[^a-z]", "", heading.casefold().replace("#", "number"))


def _find_headings(text: str) -> tuple[str, int]:
    """The separator and the row that give the most headings that we know."""
    known = {heading for headings in _HEADINGS.values() for heading in headings}
    found = [
        (len(known.intersection(map(_letters, cells))), separator, place)
        for separator in _SEPARATORS
        for place, cells in zip(range(_ROWS_ABOVE_HEADINGS), _table(text, separator), strict=False)
    ]
    count, separator, place = max(found, key=lambda each: each[0], default=(0, ",", 0))
    if not count:
        raise Invalid({"file": "It has no row of headings. Add one at the top, such as: Name, Student ID, Email."})
    return separator, place


def _columns(headings: list[str], number: int) -> Columns:
    letters, columns = [_letters(heading) for heading in headings], {}
    for column, known in _HEADINGS.items():
        if best := next((heading for heading in known if heading in letters), None):
            columns[column] = letters.index(best)
            if letters.count(best) > 1:
                raise Invalid({f"row {number}": f"Two columns are headed {headings[columns[column]]}. Rename one."})
    halves = {"first", "last"} - set(columns)
    if not halves:
        columns.pop("name", None)
    elif "name" not in columns:
        raise Invalid({f"row {number}": "No column holds names. Head one Name, or two First name and Last name."})
    elif len(halves) == 1 and letters[columns["name"]] == "name":  # as in "Surname, Name"
        columns[halves.pop()] = columns.pop("name")
    else:
        columns = {column: at for column, at in columns.items() if column not in ("first", "last")}
    return columns


def _row(cells: list[str], columns: Columns, width: int) -> Row:
    if any(cells[width:]):
        raise ValueError("It has more cells than there are headings. Put a name with a comma in quotation marks.")
    cell = {column: cells[at] for column, at in columns.items() if at < len(cells)}
    name = " ".join(filter(None, (cell.get(column) for column in ("name", "first", "last"))))
    row = Row(name, cell.get("student_id", ""), cell.get("email", "").lower())
    if not row.name:
        raise ValueError("It has no name.")
    if too_long := [field for field, most in _LENGTHS.items() if len(getattr(row, field)) > most]:
        raise ValueError(f"Its {too_long[0].replace('_', ' ')} has more than {_LENGTHS[too_long[0]]} characters.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", row.student_id, re.IGNORECASE):
        raise ValueError(f"A spreadsheet has rounded its id to {row.student_id}. Format that column as text.")
    try:
        if row.email:
            validate_email(row.email)
    except ValidationError:
        raise ValueError(f"{row.email!r} is not an email address.") from None
    return row


def _clashes(rows: dict[int, Row]) -> dict[str, str]:
    """A list by section repeats whole rows, which is fine. A row that repeats only an id or an address is not."""
    first_with: dict[tuple[str, str], int] = {}
    errors = {}
    for number, row in rows.items():
        keys = [(what, key) for what, key in row.keys.items() if key]
        for what, key in keys[:-1] or keys:
            other = first_with.setdefault((what, key), number)
            if other != number and (rows[other] != row or what == "name"):
                errors[f"row {number}"] = f"It has the same {what} as row {other}, so they can't be told apart."
    return errors


def _strays(rows: dict[int, Row]) -> dict[str, str]:
    """A line such as "Total: 30" at the foot must not become a student."""
    bare = [number for number, row in rows.items() if not (row.student_id or row.email)]
    advice = "has no student id and no email. Give it one, or delete the row if it is not a student."
    return {f"row {number}": f"{rows[number].name!r} {advice}" for number in bare if len(bare) < len(rows)}
