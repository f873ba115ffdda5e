from django.db import models

from hosting.models import Version

from .tournament import Tournament


class KeptCode(models.Model):
    """Code that was handed in, and that the organisers keep for a time after its bot or its owner has left."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="kept_code", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    owner_name = models.CharField(max_length=100, help_text="Deleting an account takes its name away.")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "version"], name="code_kept_once")]

    def __str__(self) -> str:
        return f"{self.version} in {self.tournament}"
