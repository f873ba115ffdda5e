from . import schedules, tournaments  # noqa: F401 (registers their models)
