from collections import Counter
from typing import Any

from django.db import migrations
from django.utils import timezone

TOTALS = ["wins", "draws", "losses", "parts", "byes", "absences", "walkover_wins"]


def fill_totals(apps: Any, schema_editor: Any) -> None:
    """Copies each entry's totals from its record to the new columns, and counts its wins by walkover."""
    db, entry_model = schema_editor.connection.alias, apps.get_model("tournaments", "Entry")
    won: Counter[tuple[str, int]] = Counter()
    for pairing in apps.get_model("tournaments", "Pairing").objects.using(db).filter(status="walkover").iterator():
        won.update((pairing.tournament_id, seed) for seed in pairing.seeds if seed not in pairing.absent)
    last = 0
    while entries := list(entry_model.objects.using(db).filter(pk__gt=last).order_by("pk")[:500]):
        for entry in entries:
            if entry.record:
                entry.record["walkover_wins"] = won[entry.tournament_id, entry.seed]
            for name in TOTALS:
                setattr(entry, name, entry.record.get(name, 0))
        entry_model.objects.using(db).bulk_update(entries, ["record", *TOTALS])
        last = entries[-1].pk


def cancel_abandoned(apps: Any, schema_editor: Any) -> None:
    """Open tournaments whose organiser has been deleted, and which no time would ever start or end."""
    tournaments = apps.get_model("tournaments", "Tournament").objects.using(schema_editor.connection.alias)
    abandoned = tournaments.filter(status="open", due_at=None, creator__retired_at__isnull=False)
    abandoned.update(status="cancelled", ended_at=timezone.now(), note="Its organiser's account was closed.")


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_course_terms")]

    operations = [migrations.RunPython(fill_totals), migrations.RunPython(cancel_abandoned)]
