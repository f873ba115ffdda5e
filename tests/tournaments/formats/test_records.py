import json

from tournaments.formats import Record
from tournaments.formats.records import count_match


def counted(ranks):
    records = [Record() for _ in ranks]
    count_match(records, range(len(ranks)), ranks)
    return records


def test_a_table_pays_by_the_share_of_opponents_beaten():
    records = counted([1, 2, 2, 4, 5])
    assert [record.points for record in records] == [1, 0.625, 0.625, 0.25, 0]
    assert [(record.wins, record.losses) for record in records] == [(1, 0)] + [(0, 1)] * 4


def test_a_shared_first_place_is_a_draw():
    assert [record.draws for record in counted([1, 1, 3])] == [1, 1, 0]


def test_a_walkover_pays_a_point_and_says_nothing_of_strength():
    present, absent = counted([1, None])
    assert (present.points, present.versus(1).evidence) == (1, 0)
    assert (absent.points, absent.losses, absent.absences) == (0, 1, 1)


def test_when_neither_comes_both_lose():
    assert [(record.points, record.losses) for record in counted([None, None])] == [(0, 1), (0, 1)]


def test_a_void_match_is_a_meeting_and_no_more():
    records = [Record(), Record()]
    count_match(records, (0, 1), None)
    assert (records[0].played, records[0].points, records[0].versus(1).met) == (0, 0, 1)


def test_a_record_survives_json():
    for record in counted([2, None, 1]):
        assert Record.load(json.loads(json.dumps(record.dump()))) == record
