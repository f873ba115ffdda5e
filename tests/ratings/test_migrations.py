import pytest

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
