from typing import Any

from django.db import migrations, models

BATCH = 500


def name_drivers(apps: Any, schema_editor: object) -> None:
    """One `driver` takes the place of three flags in each stored seat."""
    Match, Seat = apps.get_model("games", "Match"), apps.get_model("games", "Seat")
    persons = {pk: owner or pk for pk, owner in apps.get_model("players", "Player").objects.values_list("pk", "owner")}
    matches, last = Match.objects.order_by("id").only("seat_states", "creator", "queued", "ended_at"), ""
    while batch := list(matches.filter(id__gt=last)[:BATCH]):
        for match in batch:
            for number, state in enumerate(match.seat_states):
                fields = vars(state)
                house, is_bot, webhook = (fields.pop(name, None) for name in ("house", "is_bot", "webhook"))
                if state.player_id is None:
                    continue
                if is_bot:
                    state.driver = "webhook" if webhook else "dial_out"
                else:
                    state.driver = "house" if house and not state.left else "person"
                by_stranger = match.creator_id and persons[match.creator_id] != persons[state.player_id]
                if is_bot and by_stranger and not match.queued and match.ended_at is None:
                    state.challenged = True
                    Seat.objects.filter(match=match, number=number).update(challenged=True)
        Match.objects.bulk_update(batch, ["seat_states"])
        last = batch[-1].id


class Migration(migrations.Migration):
    dependencies = [("games", "0002_rename_seat_states")]

    operations = [
        migrations.RenameField("match", "handed_at", "task_queued_at"),
        migrations.AlterField(
            "match",
            "task_queued_at",
            models.BigIntegerField(default=0, help_text="When a worker was asked to move here, in ms."),
        ),
        migrations.AddField(
            "seat",
            "challenged",
            models.BooleanField(default=False, help_text="A bot that someone other than its owner put here."),
        ),
        migrations.RunPython(name_drivers),
    ]
