from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [migrations.RenameField("match", "chairs", "seat_states")]
