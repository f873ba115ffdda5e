from collections import defaultdict
from itertools import groupby, permutations
from typing import Any

from django.db import migrations, models
from django.db.models import Count, F


def count_two_seat_matches(apps: Any, _: Any) -> None:
    """Take each record's totals, less its meetings at larger tables. Then have every ladder fitted again."""
    HeadToHead, LedgerRow = apps.get_model("ratings", "HeadToHead"), apps.get_model("ratings", "LedgerRow")
    larger = LedgerRow.objects.values("match").annotate(seats=Count("id")).filter(seats__gt=2).values("match")
    scores = defaultdict(list)
    rows = LedgerRow.objects.filter(match__in=larger).order_by("match").iterator()
    for _, table in groupby(rows, key=lambda row: row.match_id):
        for own, other in permutations(table, 2):
            key = own.game, own.player_id, own.version, other.player_id, other.version
            scores[key].append(0.5 if own.rank == other.rank else float(own.rank < other.rank))
    HeadToHead.objects.update(
        two_seat_matches=F("wins") + F("draws") + F("losses"), two_seat_points=F("wins") + F("draws") * 0.5
    )
    for key, taken in scores.items():
        record = dict(zip(("game", "player", "version", "opponent", "opponent_version"), key, strict=True))
        HeadToHead.objects.filter(**record).update(
            two_seat_matches=F("two_seat_matches") - len(taken), two_seat_points=F("two_seat_points") - sum(taken)
        )
    apps.get_model("ratings", "Ladder").objects.update(revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_ladder_play")]

    operations = [
        migrations.RemoveField("headtohead", "evidence"),
        migrations.AddField(
            "headtohead",
            "two_seat_matches",
            models.PositiveIntegerField(default=0, help_text="Strength comes from these alone."),
        ),
        migrations.AddField(
            "headtohead",
            "two_seat_points",
            models.FloatField(default=0, help_text="The player's, with half a point for a draw."),
        ),
        migrations.RemoveField("strength", "information"),
        migrations.AddField(
            "strength",
            "in_field",
            models.BooleanField(default=False, help_text="It is one of those that strengths are measured against."),
        ),
        migrations.AddField(
            "strength",
            "matches_wanted",
            models.PositiveIntegerField(default=0, help_text="How many to deal it before the next fit."),
        ),
        migrations.AlterField(
            "strength",
            "matches",
            models.PositiveIntegerField(default=0, help_text="Its two-seat matches against the field."),
        ),
        migrations.RunPython(count_two_seat_matches),
    ]
