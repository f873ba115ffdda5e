from importlib import import_module
from typing import Any

from django.conf import settings
from django.utils.functional import SimpleLazyObject


def of_app(app: str) -> Any:
    """The module that `settings.WORKFLOWS` names for an app. It imports the app in turn, so it loads on first use."""
    return SimpleLazyObject(lambda: import_module(settings.WORKFLOWS[app]))
