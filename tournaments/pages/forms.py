from typing import Any

from django import forms

from common import limits
from common.pages.forms import Form, Line
from games.pages.forms import GAME_CHOICES, HOUSE_CHOICES
from players.models import Player
from tournaments.models import Tournament


class NewTournament(Form):
    name = Line(max_length=limits.TITLE_LENGTH)
    game = forms.ChoiceField(choices=GAME_CHOICES)
    format = forms.ChoiceField(
        choices=Tournament.Format.choices, help_text="A duel tests whether the first of two bots is the stronger."
    )
    matches_per_pairing = forms.IntegerField(
        min_value=1,
        max_value=limits.TOURNAMENT_MATCHES,
        required=False,
        help_text="Leave it empty for the format's usual number.",
    )
    entrants = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="Others can enter their bots until you start it."
    )
    entry_code = Line(max_length=limits.ENTRY_CODE_LENGTH, required=False, help_text="If set, others need it to enter.")

    def __init__(self, *args: Any, organiser: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        own = organiser.bots.filter(is_active=True).order_by("handle").values_list("name", "name")
        entrants: Any = self.fields["entrants"]
        entrants.choices = [*own, *HOUSE_CHOICES]
