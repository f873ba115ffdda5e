"""The base class of every Celery task."""

import logging
from inspect import signature
from typing import TYPE_CHECKING, Any

import celery
from django.db import InterfaceError, OperationalError, close_old_connections

from . import logs

logger = logging.getLogger(__name__)

if TYPE_CHECKING:
    _Task = celery.Task[Any, Any]
else:
    _Task = celery.Task


class Task(_Task):
    """Treats a task as Django does a request: its log lines say what it is, and its connection is kept if sound."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        before = logs.about.set(lambda: self._describe(args))
        close_old_connections()
        try:
            return self.run(*args, **kwargs)
        except (OperationalError, InterfaceError) as error:
            logger.warning("The database is away, so the sweep will begin this again: %s", error)
        except Exception:
            logger.exception("The task failed")
        finally:
            close_old_connections()
            logs.about.reset(before)

    def _describe(self, args: tuple[Any, ...]) -> dict[str, Any]:
        named = zip(signature(self.run).parameters, args, strict=False)
        return {"task": self.name, **{name.removesuffix("_id"): value for name, value in named if name.endswith("_id")}}
