from django.dispatch import Signal

ended = Signal()
"""Sent after the commit, with `matches`. Only a nudge: `Match.counted` says what is still to be taken up."""

void_considered = Signal()
"""Sent with a `match` that staff are about to void. A receiver returns a sentence on what else that would change."""
