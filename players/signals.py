"""How the apps above hear of a change to a player. Each is sent inside the transaction, with `player`."""

from django.dispatch import Signal

leaving = Signal()
"""The player was retired, deleted or suspended, and will make no more moves."""

changed = Signal()
"""The player's name or webhook changed."""
