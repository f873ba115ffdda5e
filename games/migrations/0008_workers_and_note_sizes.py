from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Length


def measure_notes(apps: Any, schema_editor: Any) -> None:
    seat = apps.get_model("games", "Seat").objects.filter(
        match=models.OuterRef("match"), number=models.OuterRef("seat")
    )
    batches = apps.get_model("games", "NoteBatch").objects
    batches.update(player=models.Subquery(seat.values("player")), size=Length("notes") + 200)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # or the new indexes can't be made in this transaction


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_tournament_key"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="worker",
            field=models.CharField(
                blank=True, help_text="The queue of the worker that runs its hosted bots.", max_length=40
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="worker_tries",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="Workers that took it up since they last moved."
            ),
        ),
        migrations.AddField(
            model_name="notebatch",
            name="created_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="notebatch",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="notebatch",
            name="size",
            field=models.PositiveIntegerField(
                default=0, help_text="The bytes that it counts for in its owner's quota."
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="alive_at",
            field=models.DateTimeField(
                blank=True, help_text="When the worker making the call was last heard of.", null=True
            ),
        ),
        migrations.RunPython(measure_notes, migrations.RunPython.noop),
    ]
