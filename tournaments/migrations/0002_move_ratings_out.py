from collections.abc import Callable
from typing import Any

from django.db import migrations

MOVED = ["headtohead", "ladder", "ledgerrow", "rating", "strength"]


def relabel(old: str, new: str) -> Callable[[Any, Any], None]:
    """Keeps each model's content type, which the admin's history and its permissions point at."""

    def run(apps: Any, schema_editor: Any) -> None:
        types = apps.get_model("contenttypes", "ContentType").objects.using(schema_editor.connection.alias)
        types.filter(app_label=old, model__in=MOVED).update(app_label=new)

    return run


class Migration(migrations.Migration):
    """The `ratings` app takes these models over. No table changes."""

    dependencies = [("tournaments", "0001_initial"), ("contenttypes", "0002_remove_content_type_name")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel(name) for name in MOVED]),
        migrations.RunPython(relabel("tournaments", "ratings"), relabel("ratings", "tournaments")),
    ]
