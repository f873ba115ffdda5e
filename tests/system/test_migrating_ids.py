import pytest

from tests.support.servers import backing_services, clean_environment, manage

pytestmark = pytest.mark.slow

AS_IN_1_1_0 = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
last = [("games", "0006_rematch"), ("hosting", "0001_initial"), ("tournaments", "0005_frozen_versions"),
        ("players", "0005_idempotency_key")]
old = MigrationExecutor(connection).migrate(last).apps
def make(model, **fields):
    return old.get_model(model).objects.create(**fields)
make("tournaments.Tournament", id="cup", matches_per_pairing=2, options={}, move_seconds=1, bank_seconds=1, rated=False)
for name, tournament in {"alone": "", "in_cup": "cup", "orphan": "gone"}.items():
    make("games.Match", id=name, tournament=tournament, rules_version=1, options={}, seat_states=[])
for name, hosted, current in [("back", True, 1), ("off", False, 2), ("lost", True, 9)]:
    bot = make("players.Player", name=name, handle=name, kind="bot", hosted=hosted)
    ids = {number: make("hosting.Version", bot=bot, number=number, size=1).pk for number in (1, 2)}
    bot.hosted_version_id = ids.get(current, 999)
    bot.save()
"""
NOW = """
print(list(Match.objects.order_by("id").values_list("id", "tournament")))
print(list(Version.objects.exclude(current_for=None).order_by("id").values_list("current_for__name", "number")))
print(list(Player.objects.filter(hosted=True).values_list("name", flat=True)))
"""


def test_bare_ids_become_foreign_keys_and_those_that_name_nothing_are_cleared(tmp_path):
    with backing_services(tmp_path) as settings:
        env = clean_environment(**settings)
        manage(env, "shell", "-v0", "-c", AS_IN_1_1_0)
        manage(env, "migrate")
        assert manage(env, "shell", "-v0", "-c", NOW).splitlines() == [
            "[('alone', None), ('in_cup', 'cup'), ('orphan', None)]",
            "[('back', 1), ('off', 2)]",
            "['back']",
        ]
