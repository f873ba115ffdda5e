from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("players", "0004_suspended_in_own_right")]

    operations = [migrations.RenameModel("Receipt", "IdempotencyKey")]
