from typing import Any

from django.db import migrations, models


def mark_suspended(apps: Any, schema_editor: Any) -> None:
    """Whether a bot of a suspended owner was also suspended itself is known only from the record of staff actions."""
    stopped = apps.get_model("players", "Player").objects.filter(is_active=False, retired_at=None)
    stopped.exclude(owner__is_active=False).exclude(guest_of__is_active=False).update(is_suspended=True)
    actions = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="players",
        content_type__model="player",
        change_message__in=["Suspended the player.", "Reinstated the player."],
    )
    latest = dict(actions.order_by("pk").values_list("object_id", "change_message"))
    suspended = [int(pk) for pk, message in latest.items() if message.startswith("Suspended")]
    stopped.filter(pk__in=suspended).update(is_suspended=True)


class Migration(migrations.Migration):
    dependencies = [("admin", "0003_logentry_add_action_flag_choices"), ("players", "0003_hosted_bots")]

    operations = [
        migrations.AddField(
            model_name="player",
            name="is_suspended",
            field=models.BooleanField(default=False, help_text="In its own right, and not just along with its owner."),
        ),
        migrations.RunPython(mark_suspended, migrations.RunPython.noop),
    ]
