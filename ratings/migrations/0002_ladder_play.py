from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def refit(apps: Any, schema_editor: Any) -> None:
    """Stored strengths are about the mean of the field. A new revision has a worker fit them on the pinned scale."""
    ladders = apps.get_model("ratings", "Ladder").objects.using(schema_editor.connection.alias)
    ladders.update(revision=models.F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_seat_drivers"),
        ("ratings", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LadderBudget",
            fields=[
                ("name", models.CharField(default="all games", max_length=16, primary_key=True, serialize=False)),
                (
                    "seconds",
                    models.FloatField(
                        default=0, help_text="It grows at the operator's share. Below 0, nothing is dealt."
                    ),
                ),
                ("topped_up_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "quiet_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Set when there was no one to place."
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="strength",
            name="information",
            field=models.FloatField(default=0, help_text="1 / variance, if its opponents' strengths were exact."),
        ),
        migrations.AddField(
            model_name="strength",
            name="matches",
            field=models.PositiveIntegerField(default=0, help_text="Its results in the fit, as matches of two seats."),
        ),
        migrations.AddField(
            model_name="strength",
            name="placed",
            field=models.BooleanField(default=False, help_text="The ladder deals no more matches to measure it."),
        ),
        migrations.AlterField(
            model_name="ladder",
            name="league_founded",
            field=models.BooleanField(
                default=False, help_text="Its house league has been created once, so is not created again."
            ),
        ),
        migrations.CreateModel(
            name="LadderMatch",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.match",
                    ),
                ),
                ("game", models.CharField(max_length=32)),
                (
                    "seconds",
                    models.FloatField(help_text="The CPU time charged for it: an estimate, until it is counted."),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(blank=True, help_text="The ladder's, once it is counted.", null=True),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "opponent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        help_text="Being placed.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "ladder matches",
                "indexes": [models.Index(fields=["game", "revision"], name="ladder_match_by_revision")],
            },
        ),
        migrations.RunPython(refit, migrations.RunPython.noop),
    ]
