"""Base classes for every app's admin, and the admin of the server's own tables."""

from . import server  # noqa: F401 (registers its models)
