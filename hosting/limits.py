"""The quotas on uploads, which CARDHALL_RATE_LIMITS=off lifts. `cardhall.sandbox.limits` has the sizes."""

from common.limits import Rate

UPLOADS = Rate("uploads by one person", 120, 3600)
TRIES = Rate("tries in the editor by one person", 300, 3600)
RUNNER_DOWNLOADS = Rate("downloads of a runner from one address", 100, 3600)
CHECKING_PER_PERSON = 20
VERSIONS_PER_BOT = 1000
STORED_BYTES_PER_PERSON = 256 * 1024 * 1024

LABEL_LENGTH = 32
# A bot that fails on every move would otherwise leave a traceback for each.
INCIDENTS_PER_SEAT = 5
