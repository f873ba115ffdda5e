"""The limits on what apps and bots attach to matches, and on apps' guests. docs/limits.md lists them for users."""

from .limits import Rate

METADATA_BYTES = 2048
NOTES_LENGTH = 200_000
NEW_GUESTS = Rate("new guests for one person", 20_000, 86_400)
NEW_GUEST_MATCHES = Rate("new matches for one person's guests", 10_000, 3600)
GUESTS_PER_PERSON = 10_000
OPEN_GUEST_MATCHES = 1000
