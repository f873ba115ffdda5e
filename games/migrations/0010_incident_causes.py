from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_seat_cpu"),
    ]

    operations = [
        migrations.AddField(
            model_name="incident",
            name="cause",
            field=models.CharField(
                blank=True, help_text="The same for repeats of one mistake. Never shown.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="incident",
            name="draft",
            field=models.BooleanField(default=False, help_text="It happened to code that was only being tried."),
        ),
    ]
