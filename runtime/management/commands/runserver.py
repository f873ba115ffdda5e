from typing import Any

from whitenoise.runserver_nostatic.management.commands import runserver

from runtime import background


class Command(runserver.Command):  # type: ignore[misc]
    """Django's development server, with the background work that every web process does."""

    def on_bind(self, server_port: Any) -> None:
        background.start()
        super().on_bind(server_port)
