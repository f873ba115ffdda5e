"""Queries about tournaments and schedules. A `viewer` of None is a stranger."""
