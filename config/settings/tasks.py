from runtime.environment import DATA

from .storage import REDIS_URL

if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {
        "socket_timeout": 5,
        "socket_connect_timeout": 1,
        "max_retries": 0,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "runtime.file_broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA / "broker"),
        "polling_interval": 0.02,
    }

# Apart, so that neither a big tournament nor a slow webhook holds up clocks or a person's match.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {
    name: {"exchange": name, "routing_key": name} for name in ("celery", "house", "bulk", "webhooks")
}
CELERY_TASK_ROUTES = {"games.call_webhook": {"queue": "webhooks"}, "games.clean_up": {"queue": "bulk"}}

# Beat only ticks; what is due is decided in the database. A tick that had to wait is dropped.
CELERY_BEAT_SCHEDULER = "runtime.scheduler:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": 3 * seconds}}
    for task, seconds in {
        "games.sweep": 1,
        "ratings.sweep": 1,
        "tournaments.sweep": 1,
        "runtime.heartbeat": 2,
        "games.clean_up": 10,
        "runtime.clear_sessions": 3600,
    }.items()
}

CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # we have none; unset, it warns at each loss
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Celery would connect to the database anew for each task. Our base task drops one that is old or broken.
CELERY_DB_REUSE_MAX = 10_000
