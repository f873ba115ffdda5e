import pytest

from common.errors import Invalid, TooLarge
from tournaments.class_list import Row, read

PLAIN = "Name,Student ID,Email\nJosé Müller,00123,jose@example.org\nZoë O’Neil,45,zoe@example.org\n"
CLASS = [Row("José Müller", "00123", "jose@example.org"), Row("Zoë O’Neil", "45", "zoe@example.org")]
SAVED = {
    "plain": PLAIN.encode(),
    "semicolons": PLAIN.replace(",", ";").encode(),
    "spaces": PLAIN.replace(",", " ,\xa0").encode(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "Excel on Windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "title": f"sep=,\nCS101, spring\nStudent\n\n{PLAIN}".encode(),
    "empty rows": PLAIN.replace("\n", "\n,,\n\n").encode(),
    "letter case": PLAIN.replace("Name,Student ID,Email", "NAME,student_id,E-Mail").replace("zoe@", "Zoe@").encode(),
    "guarded ids": PLAIN.replace("00123", '="00123"').replace("45", "'45").encode(),
    "listed twice": (PLAIN * 2).encode(),
    "two columns": "Surname,First name,ID,SIS User ID,Email address,Section\n"
    "Müller,José,1,00123,jose@example.org,A\nO’Neil,Zoë,2,45,zoe@example.org\n".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_a_list_gives_the_same_class(way):
    assert read(SAVED[way]).rows == CLASS


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ("Kim,123,kim@example.org", "same student id as row 2"),
        ("Kim,7,ZOE@example.org", "same email as row 3"),
        ("Lee, Kim,7,kim@example.org", "more cells than there are headings"),
        (",7,kim@example.org", "no name"),
        ("Kim,1.23457E+11,kim@example.org", "rounded its id"),
        ("Kim,7,kim at home", "not an email address"),
        ("Total: 2", "delete the row if it is not a student"),
        ('"Kim,7,kim@example.org', "quotation marks"),
        (f"{'K' * 121},7,", "more than 120 characters"),
    ],
)
def test_a_row_that_is_not_clear_is_named(more, why):
    with pytest.raises(Invalid) as refused:
        read(f"{PLAIN}{more}\n".encode())
    assert list(refused.value.errors) == ["row 4"]
    assert why in refused.value.detail


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "no row of headings"),
        (b"Kim,7\n", "no row of headings"),
        (b"Name,Email\n", "no students"),
        (b"ID,Email\n7,k@example.org", "No column holds names"),
        (b"Name,Email,E-mail\nKim,a@example.org,b@example.org", "Two columns are headed Email"),
        (b"Name\nKim\nKim", "same name as row 2"),
        (b"PK\x03\x04\x14\x00\x06\x00", "not a CSV file"),
    ],
)
def test_a_file_that_is_not_a_class_list_is_refused_with_the_cause(data, why):
    with pytest.raises(Invalid, match=why):
        read(data)


def test_a_list_may_not_be_longer_than_a_tournament():
    with pytest.raises(TooLarge, match="256 students"):
        read("\n".join(["Name", *(f"Student {number}" for number in range(257))]).encode())
