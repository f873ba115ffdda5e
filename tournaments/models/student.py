import secrets

from django.db import models

from common import limits
from players.models import Player

from .tournament import Tournament


def new_token() -> str:
    return secrets.token_hex(16)


class Student(models.Model):
    """A row of a tournament's class list. Only its organisers see it, so the admin has no page for it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="students", db_index=False)
    name = models.CharField(max_length=limits.STUDENT_NAME_LENGTH)
    student_id = models.CharField(max_length=limits.STUDENT_ID_LENGTH, blank=True)
    email = models.EmailField(blank=True)
    token = models.CharField(max_length=32, default=new_token, help_text="The secret in the student's own link.")
    mailed = models.BooleanField(default=False, help_text="Whether the link was sent to this address.")
    owner = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", help_text="Who used the link.")
    deadline = models.DateTimeField(null=True, help_text="An extension.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "owner"], name="one_student_an_account")]

    def __str__(self) -> str:
        return f"Student {self.pk} of {self.tournament_id}"
