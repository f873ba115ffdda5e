from django.db import models


class Heartbeat(models.Model):
    """When one part of the service was last known to be running, or a periodic task last failed."""

    WEB, SCHEDULER = "web", "scheduler"
    PROXY_DOWN = "proxy down"
    CLOCK_STEP = "clock step"
    """When the wall clock last stepped back. Its `downtime_ms` is the sum of all the steps."""
    CLOCK_STEP_PENDING = "clock step pending"
    """There from such a step until the sweep has brought forward the work that it would delay."""

    name = models.CharField(primary_key=True, max_length=100)
    at = models.DateTimeField()
    downtime_ms = models.BigIntegerField(default=0, help_text="For the web tier: all the time that clocks stood still.")
    excused_until = models.BigIntegerField(default=0, help_text="For the web tier: when that total last grew, in ms.")
    lag_ms = models.PositiveIntegerField(default=0, help_text="For the web tier: the worst lag of its processes.")
    lag_until = models.BigIntegerField(
        default=0, help_text="For the web tier: when a smaller lag may replace it, in ms."
    )

    def __str__(self) -> str:
        return self.name


class RateCount(models.Model):
    """One window of a slow rate limit, kept here so that it outlives a restart."""

    key = models.CharField(primary_key=True, max_length=200)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
