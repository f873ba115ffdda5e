from django.dispatch import Signal

counting = Signal()
"""Sent with ended `matches` of one game, inside the transaction that counts them, with the game's ladder locked."""
