from django.dispatch import Signal

ended = Signal()
"""Sent after the commit, with `matches`. It may be lost: `Match.counted` says which results are still to be applied."""

void_considered = Signal()
"""Sent with a `match` that staff are about to void. A receiver returns a sentence on what else that would change."""
