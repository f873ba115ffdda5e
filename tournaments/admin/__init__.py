"""The admin of tournaments, schedules and ratings, and the dashboard."""

from . import ratings, schedules, tournaments  # noqa: F401 (registers their models)
