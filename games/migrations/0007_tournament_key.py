from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def clear_unknown_ids(apps: Any, schema_editor: Any) -> None:
    """A match outside any tournament had an empty id, and nothing stopped an id from outliving its tournament."""
    known = apps.get_model("tournaments", "Tournament").objects.values("pk")
    apps.get_model("games", "Match").objects.exclude(tournament__in=known).update(tournament=None)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_rematch"),
        ("tournaments", "0005_frozen_versions"),
    ]

    operations = [
        migrations.RemoveIndex(model_name="match", name="match_by_tournament"),
        migrations.AlterField(
            model_name="match", name="tournament", field=models.CharField(blank=True, max_length=12, null=True)
        ),
        migrations.RunPython(clear_unknown_ids),
        migrations.AlterField(
            model_name="match",
            name="tournament",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="matches",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddIndex(
            model_name="match", index=models.Index(fields=["tournament", "created_at"], name="match_by_tournament")
        ),
    ]
