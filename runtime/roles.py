"""The kinds of Celery worker, and the queues that each takes.

A role that is listed here gets its queues declared, a heartbeat for each on the dashboard, in /readyz and in the
metrics, and a process under `cardhall serve`. docker-compose.yml needs a service for it.
"""

from typing import NamedTuple

from cardhall.bots.runners.processes import CORES

HOSTED_THREADS = min(CORES, 4)
"""How many hosted bots one worker lets think at once."""
SPARE_THREADS = 2
"""How many of a `bulk_hosted` worker's threads only take messages. The rest play matches."""
# At Python's 700, one batch of moves sets off several garbage collections that find nothing.
ALLOCATIONS_A_COLLECTION = 20_000


class Role(NamedTuple):
    queues: tuple[str, ...]
    concurrency: int
    pool: str = "prefork"
    """Celery's pool: `prefork` or `threads`."""
    nice: int = 0
    own_queue: bool = False
    """Each worker also takes a queue of its own, named `QUEUE.ID`, for work that needs what it has in memory."""


# The queues are separate so that neither a big tournament nor a slow webhook holds up clocks or a person's match.
ROLES = {
    # Clocks, tournaments, ratings, and house moves that someone is waiting for.
    "main": Role(("celery", "house"), 2),
    # Matches between house bots, and reviews.
    "bulk": Role(("bulk",), min(CORES, 4), nice=10),
    # Checks of uploads, and hosted moves that someone is waiting for. These two roles have threads, which share the
    # bots' instances and leave the GIL while a bot thinks. They need more than `hosting.tasks` has slots.
    "hosted": Role(("hosted",), 2 * HOSTED_THREADS + 8, pool="threads", own_queue=True),
    # Matches in which hosted bots meet only each other and house bots.
    "bulk_hosted": Role(("bulk_hosted",), HOSTED_THREADS + SPARE_THREADS, pool="threads", nice=10, own_queue=True),
    "webhooks": Role(("webhooks",), 64, pool="threads"),
}
QUEUES = tuple(queue for role in ROLES.values() for queue in role.queues)

SCHEDULER = "beat"
PROCESSES = (*ROLES, SCHEDULER)
"""What `python -m config.worker` can start."""
