from importlib import import_module

import pytest
from django.apps import apps

from ratings.models import HeadToHead
from tests.support.servers import backing_services, clean_environment, manage

pytestmark = pytest.mark.slow

# What release 1.0.0 stored about a ladder, under the app that it then belonged to.
BEFORE = """
from django.db import connection
with connection.cursor() as db:
    db.execute("SELECT id FROM django_content_type WHERE app_label = 'tournaments' AND model = 'ladder'")
    print(db.fetchone()[0])
    db.execute(
        "INSERT INTO tournaments_ladder (game, revision, fitted_revision, fit_after, league_founded)"
        " VALUES ('flip', 7, 7, '2026-01-01 00:00:00', true)"
    )
"""
AFTER = """
from django.contrib.contenttypes.models import ContentType
from ratings.models import Ladder
ladder = Ladder.objects.get()
print(ContentType.objects.get_for_model(Ladder).pk, ladder.league_founded, ladder.revision > ladder.fitted_revision)
"""


def test_a_ladder_keeps_its_row_and_its_content_type_and_is_fitted_again(tmp_path):
    with backing_services(tmp_path) as settings:
        env = clean_environment(**settings)
        manage(env, "migrate", "tournaments", "0001")
        content_type = manage(env, "shell", "-v0", "-c", BEFORE).strip()
        manage(env, "migrate")
        assert manage(env, "shell", "-v0", "-c", AFTER).split() == [content_type, "True", "True"]


def test_records_are_recounted_without_their_larger_tables(hall):
    hall.bots("aa", "bb", "cc")
    for lineup in (("aa", "bb"), ("bb", "aa"), ("aa", "bb", "cc")):
        hall.rated_match(*lineup)
    hall.wait(1)
    records = HeadToHead.objects.order_by("id").values_list("two_seat_matches", "two_seat_points")
    counted = list(records.all())
    HeadToHead.objects.update(two_seat_matches=9, two_seat_points=9)
    import_module("ratings.migrations.0003_two_seat_strength").count_two_seat_matches(apps, None)
    assert list(records.all()) == counted
    assert sorted(counted) == [(0, 0)] * 4 + [(2, 1)] * 2
