"""When a webhook is called next: a retry that backs off after a failure, or else a routine ping."""

from datetime import timedelta

PING_EVERY = timedelta(seconds=60)
FAILURES_TO_DROP_ENDINGS = 20
"""After this many in a row, a bot is no longer told of matches that have ended."""

_FIRST_RETRY_SECONDS = 0.25
_LONGEST_SECONDS = 300
_LONGEST_SECONDS_WITH_TURNS = 4  # the bot's clock is running


def delay(failures_in_a_row: int, *, has_turns: bool) -> timedelta:
    if not failures_in_a_row:
        return PING_EVERY
    seconds = _FIRST_RETRY_SECONDS * 2 ** min(failures_in_a_row - 1, 20)
    return timedelta(seconds=min(seconds, _LONGEST_SECONDS_WITH_TURNS if has_turns else _LONGEST_SECONDS))
