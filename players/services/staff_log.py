"""What players' services change in the record of staff actions."""

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from players.models import Player


def lifted_message(name: str) -> str:
    return f"Lifted the lock-out of “{name}”."


def replace_name(deleted: Player, old_handle: str) -> None:
    """A deleted person's name leaves the record, and their placeholder takes its place."""
    about_them = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Player), object_id=deleted.pk)
    about_them.update(object_repr=deleted.name)
    lifted = LogEntry.objects.filter(change_message=lifted_message(old_handle))
    lifted.update(change_message=lifted_message(deleted.name), object_repr=deleted.name)
