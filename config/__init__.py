"""The project: settings, URLs, and the entry points of its processes."""

from . import celery  # noqa: F401 (names the settings, and makes ours the app that tasks are sent through)
