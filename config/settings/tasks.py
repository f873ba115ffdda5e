from runtime.environment import DATA
from runtime.roles import QUEUES

from .storage import REDIS_TLS, REDIS_URL

if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_USE_SSL = REDIS_TLS or False
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {
        "socket_timeout": 5,
        "socket_connect_timeout": 1,
        "max_retries": 0,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "runtime.file_broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"data_folder_in": str(DATA / "broker")}

WORKER_QUEUE = ""  # a worker that has a queue of its own puts its name here
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in QUEUES}
CELERY_TASK_ROUTES = {
    "players.send_mail": {"queue": "webhooks"},
    "games.call_webhook": {"queue": "webhooks"},
    "games.clean_up": {"queue": "bulk"},
}

# The tasks that repeat, and the seconds between their runs.
_PERIODIC = {
    "runtime.sweep": 1,
    "games.clean_up": 10,
    "runtime.clean_up": 3600,
}

# A message that has waited for three periods is dropped, since newer ones are behind it.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": 3 * seconds}}
    for task, seconds in _PERIODIC.items()
}
# Any task counts as a heartbeat of its queue. These give one to the queues that the sweep does not pass through.
CELERY_BEAT_SCHEDULE |= {
    f"{queue} heartbeat": {"task": "runtime.heartbeat", "schedule": 5, "options": {"queue": queue}}
    for queue in QUEUES
    if queue != "celery"
}

CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_IGNORE_RESULT = True
# A pool process that hangs in a task is killed and replaced after this many seconds.
CELERY_TASK_TIME_LIMIT = 600
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # we have none; unset, it warns at each loss
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Celery would connect to the database anew for each task. Our base task drops one that is old or broken.
CELERY_DB_REUSE_MAX = 10_000
