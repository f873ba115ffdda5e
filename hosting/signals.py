"""How the apps above hear of an upload's check. Each is sent inside the transaction, with the bot locked."""

from django.dispatch import Signal

overtaken = Signal()
"""`version` passed its check, but does not take over: a later upload, sent at `replaced_at`, has passed already."""
