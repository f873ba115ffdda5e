"""The only code that writes tournaments, schedules and ratings. A `caller` of None is the operator.

Locks are taken in this order: ladder, schedule, tournament, player, match.
"""
