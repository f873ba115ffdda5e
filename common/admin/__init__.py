"""What every app's admin is built from, and the admin of the server's own tables."""

from . import server  # noqa: F401 (registers its models)
