from django.db import models
from django.db.models import F, Q
from django.utils import timezone

STALE = Q(revision__gt=F("fitted_revision"))


class Fitted(models.Model):
    """Results whose Bradley–Terry strengths are fitted by a worker, a little after they change."""

    revision = models.PositiveIntegerField(default=0, help_text="Goes up whenever the results change.")
    fitted_revision = models.PositiveIntegerField(default=0)
    fit_after = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
