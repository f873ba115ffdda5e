"""The record of staff actions. Services write it, so it is the same through the admin, the site and the API."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import models

from players.models import Player

RENAMED = "Renamed the player"


def record(caller: Player | None, about: models.Model, message: str, *, called: str = "") -> str:
    """Does nothing unless the caller is staff. Call it in the change's transaction. It returns the message."""
    if caller and caller.is_staff:
        LogEntry.objects.create(
            user=caller,
            content_type=ContentType.objects.get_for_model(about),
            object_id=str(about.pk),
            object_repr=(called or str(about))[:200],
            action_flag=CHANGE,
            change_message=message,
        )
    return message


def record_changes(caller: Player | None, before: models.Model, after: models.Model) -> None:
    """Values are left out, since one may be a secret."""
    loaded = [field for field in after._meta.concrete_fields if field.attname in vars(before)]
    if changed := [str(f.verbose_name) for f in loaded if f.value_from_object(before) != f.value_from_object(after)]:
        record(caller, after, f"Changed: {', '.join(changed)}.")


def lifted_message(name: str) -> str:
    return f"Lifted the lock-out of “{name}”."


def replace_name(deleted: Player, old_handle: str) -> None:
    """A deleted person's names leave the record, and their placeholder takes their place."""
    about_them = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Player), object_id=deleted.pk)
    about_them.update(object_repr=deleted.name)
    about_them.filter(change_message__startswith=RENAMED).update(change_message=f"{RENAMED}.")
    lifted = LogEntry.objects.filter(change_message=lifted_message(old_handle))
    lifted.update(change_message=lifted_message(deleted.name), object_repr=deleted.name)
