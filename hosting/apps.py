from django.apps import AppConfig


class HostingConfig(AppConfig):
    name = "hosting"

    def ready(self) -> None:
        from common import health

        from . import driver, receivers  # noqa: F401
        from .models import Version

        # A server that was set up before there were hosted bots is healthy without their workers, until an upload.
        health.OPTIONAL_QUEUES.update(dict.fromkeys(["hosted", "bulk_hosted"], Version.objects.exists))
