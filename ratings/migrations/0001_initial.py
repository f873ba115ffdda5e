import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Takes over the tables that `tournaments` made, so it changes only the state."""

    initial = True

    dependencies = [
        ("tournaments", "0002_move_ratings_out"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Ladder",
                    fields=[
                        (
                            "revision",
                            models.PositiveIntegerField(default=0, help_text="Goes up whenever the results change."),
                        ),
                        ("fitted_revision", models.PositiveIntegerField(default=0)),
                        ("fit_after", models.DateTimeField(default=django.utils.timezone.now)),
                        ("game", models.CharField(max_length=32, primary_key=True, serialize=False)),
                        (
                            "league_founded",
                            models.BooleanField(
                                default=False, help_text="Its house league was made, and won't be again."
                            ),
                        ),
                    ],
                    options={
                        "db_table": "tournaments_ladder",
                    },
                ),
                migrations.CreateModel(
                    name="HeadToHead",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("wins", models.PositiveIntegerField(default=0)),
                        ("draws", models.PositiveIntegerField(default=0)),
                        ("losses", models.PositiveIntegerField(default=0)),
                        ("game", models.CharField(max_length=32)),
                        ("version", models.CharField(blank=True, max_length=40)),
                        ("opponent_version", models.CharField(blank=True, max_length=40)),
                        (
                            "evidence",
                            models.FloatField(
                                default=0, help_text="The player's points, weighted by the size of each table."
                            ),
                        ),
                        (
                            "opponent",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "player",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "head-to-head record",
                        "verbose_name_plural": "head-to-head records",
                        "db_table": "tournaments_headtohead",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("player", "opponent", "game", "version", "opponent_version"),
                                name="one_record_a_pair",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="LedgerRow",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("game", models.CharField(max_length=32)),
                        ("version", models.CharField(blank=True, max_length=40)),
                        (
                            "number",
                            models.PositiveIntegerField(
                                help_text="Which of the player's rated matches of this game it was, from 1."
                            ),
                        ),
                        ("rank", models.PositiveSmallIntegerField()),
                        ("before", models.FloatField()),
                        ("after", models.FloatField()),
                        ("k", models.PositiveSmallIntegerField()),
                        ("at", models.DateTimeField(help_text="When the match ended.")),
                        (
                            "match",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="ledger",
                                to="games.match",
                            ),
                        ),
                        (
                            "player",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="ledger",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "db_table": "tournaments_ledgerrow",
                        "indexes": [
                            models.Index(fields=["game", "id"], name="ledger_by_game"),
                            models.Index(fields=["player", "id"], name="ledger_by_player"),
                        ],
                        "constraints": [
                            models.UniqueConstraint(fields=("match", "player"), name="one_ledger_row_a_seat"),
                            models.UniqueConstraint(fields=("player", "game", "number"), name="one_ledger_chain"),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Rating",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("wins", models.PositiveIntegerField(default=0)),
                        ("draws", models.PositiveIntegerField(default=0)),
                        ("losses", models.PositiveIntegerField(default=0)),
                        ("game", models.CharField(max_length=32)),
                        ("rating", models.FloatField(default=1500.0)),
                        (
                            "player",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="ratings",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "db_table": "tournaments_rating",
                        "indexes": [models.Index(fields=["game", "-rating", "id"], name="rating_ladder")],
                        "constraints": [models.UniqueConstraint(fields=("player", "game"), name="one_rating_a_game")],
                    },
                ),
                migrations.CreateModel(
                    name="Strength",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("game", models.CharField(max_length=32)),
                        ("version", models.CharField(blank=True, max_length=40)),
                        ("value", models.FloatField()),
                        ("low", models.FloatField()),
                        ("high", models.FloatField()),
                        (
                            "player",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "db_table": "tournaments_strength",
                        "constraints": [
                            models.UniqueConstraint(fields=("player", "game", "version"), name="one_strength_a_version")
                        ],
                    },
                ),
            ]
        )
    ]
