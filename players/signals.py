"""How the apps above hear of a change to a player. Each is sent inside the transaction, with `player`."""

from django.dispatch import Signal

leaving = Signal()
"""The player was retired, deleted or suspended, and will make no more moves."""

changed = Signal()
"""The player's name or webhook changed."""

version_changed = Signal()
"""A bot began to play another upload, or stopped being hosted. `submitted_at` is when its owner asked for that."""

hosting_asked = Signal()
"""The owner of a bot that has been hosted before asks for it to be hosted again."""
