"""The limits and quotas that several apps share. docs/limits.md lists them for users."""

from typing import NamedTuple

from django.conf import settings


class Rate(NamedTuple):
    what: str
    most: int
    seconds: int


# Sizes. These always hold.
BODY_BYTES = 256 * 1024
HEADER_BYTES = 64 * 1024
FORM_FIELDS = 1000
SLOW_CLIENT_SECONDS = 20
SLOWEST_BYTES_A_SECOND = 2048
QUEUED_SECONDS = 10
JSON_DEPTH = 12
BATCH_MOVES = 500
BATCH_SEEN = 1000
BATCH_TURNS = 1000
BATCH_LOG_ENTRIES = 20_000
PAGE_SIZE = 50
LARGEST_PAGE = 200
LOG_PAGE = 1000
WAIT_SECONDS = 30
ACTION_LENGTH = 100
METADATA_BYTES = 2048
NOTES_LENGTH = 200_000
PASSWORD_LENGTH = 200
WEBHOOK_SECONDS = 10
WEBHOOK_REPLY_BYTES = 256 * 1024
TOURNAMENT_MATCHES = 10_000
GAUNTLET_MATCHES, GAUNTLET_MATCHES_EACH, GAUNTLET_OPPONENTS = 120_000, 4000, 20
ENTRANTS = 256
SWISS_ROUNDS = 50
TITLE_LENGTH = 80
ENTRY_CODE_LENGTH = 64
DESCRIPTION_LENGTH = 4000
STUDENT_NAME_LENGTH = 120
STUDENT_ID_LENGTH = 40
ORGANISERS = 20

# Rates and quotas. CARDHALL_RATE_LIMITS=off lifts these.
KEY_REQUESTS = Rate("requests with one key", 12_000, 60)
ADDRESS_REQUESTS = Rate("requests without a key from one address", 3000, 60)
SIGN_UPS = Rate("sign-ups from one address", 100, 3600)
PASSWORD_CHECKS = Rate("password checks from one address", 120, 60)
WRONG_PASSWORDS: Rate = Rate("wrong passwords for one name from one address", 10, 900)
MAILS_ASKED_FOR = Rate("mails asked for from one address", 300, 3600)
MAILS_RECEIVED = Rate("mails to one email address", 10, 3600)
NEW_BOTS = Rate("new bots for one person", 100, 86_400)
NEW_MATCHES = Rate("new matches by one player", 1000, 3600)
NEW_GUESTS = Rate("new guests for one person", 20_000, 86_400)
NEW_GUEST_MATCHES = Rate("new matches for one person's guests", 10_000, 3600)
NEW_TOURNAMENTS = Rate("new tournaments by one person", 100, 86_400)
INVITATIONS = Rate("links mailed to students", 2000, 86_400)
NEW_REVIEWS = Rate("new reviews for one person or address", 120, 3600)
PENDING_REVIEWS = 40
WAITERS_PER_KEY = 400
WAITERS_PER_ADDRESS = 1000
KEYS_PER_PLAYER = 50
BOTS_PER_PERSON = 20
OPEN_MATCHES = 200
GUESTS_PER_PERSON = 10_000
OPEN_GUEST_MATCHES = 1000
NOTE_BYTES_PER_PERSON = 64 * 1024 * 1024
LIVE_TOURNAMENTS = 10
SCHEDULES_PER_PERSON = 5
RATED_MATCHES_PER_DAY = 50
LADDER_MATCHES_PER_DAY = 5000


def reached(count: int, quota: int) -> bool:
    return bool(settings.RATE_LIMITS) and count >= quota
