from django.dispatch import Signal

ended = Signal()
"""Sent after the commit, with `matches`. Only a nudge: `Match.counted` says what is still to be taken up."""
