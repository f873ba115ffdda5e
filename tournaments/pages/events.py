"""Public lists, for the home page and a bot's page."""

from functools import partial

from tournaments import selectors

PAGE = 20
newest = partial(selectors.newest_tournaments, None)
coming = partial(selectors.next_schedules, None)
