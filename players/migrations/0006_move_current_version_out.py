from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("hosting", "0002_current_version"),
        ("players", "0005_idempotency_key"),
    ]

    operations = [migrations.RemoveField(model_name="player", name="hosted_version_id")]
