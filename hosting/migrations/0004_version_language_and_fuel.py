from typing import Any

from django.db import migrations, models

import common.fields


def mark_components(apps: Any, schema_editor: Any) -> None:
    apps.get_model("hosting", "Version").objects.filter(filename__iendswith=".wasm").update(is_python=False)


class Migration(migrations.Migration):
    dependencies = [
        ("hosting", "0003_activation"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="Of its check, through no fault of the code."),
        ),
        migrations.AddField(
            model_name="version",
            name="fuel",
            field=common.fields.JSONText(
                blank=True, help_text="What a turn used in its check: mean, most and allowance.", null=True
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="is_python",
            field=models.BooleanField(default=True, help_text="Otherwise it is WebAssembly, and needs no runner."),
        ),
        migrations.RunPython(mark_components),
    ]
