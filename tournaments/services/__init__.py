"""The only code that writes tournaments and schedules. A `caller` of None is the operator.

Locks are taken in this order: ladder, schedule, tournament, player, match.
"""
