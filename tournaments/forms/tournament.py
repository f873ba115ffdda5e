"""The form of a tournament: its terms, its times, and what it is a final of."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from players.models import Player
from tournaments import slots
from tournaments.api.requests import NewTournament
from tournaments.models import Tournament
from tournaments.selectors.access import organised_tournaments
from tournaments.services import tournaments

from . import terms

_QUALIFIERS_OFFERED = 50


def time_field(label: str, help_text: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, required=False, widget=widget, help_text=help_text)


class TournamentForm(terms.TermsForm):
    entries_close_at = time_field("Entries close", "Uploaded code is frozen then.")
    starts_at = time_field("Starts", "If empty, when you press Start. A final starts by itself.")
    ends_at = time_field("Ends by", "No match is dealt after this.")
    timezone = forms.CharField(label="Time zone", required=False, initial="UTC", help_text="Such as Europe/Paris.")
    qualify = forms.ChoiceField(
        label="Final of",
        required=False,
        help_text="Its best bots enter when it ends. Unless this is private, all see who.",
    )
    top = terms.count_field("How many qualify", initial=4)
    seed = forms.CharField(required=False, help_text="Random if empty. An earlier gauntlet's seed repeats its deals.")

    only_when = {**terms.ONLY_WHEN, "seed": terms.ONLY_WHEN["opponents"]}

    def __init__(self, *args: Any, organiser: Player, editing: Tournament | None = None, **kwargs: Any) -> None:
        organiser = (editing and editing.creator) or organiser
        super().__init__(*args, organiser=organiser, editing=editing, **kwargs)
        usable = organised_tournaments(organiser).exclude(status=Tournament.Status.CANCELLED)
        own = usable.exclude(pk=editing and editing.pk)
        offered = dict(own.order_by("-created_at").values_list("id", "name")[:_QUALIFIERS_OFFERED])
        if editing and editing.qualify_from:
            offered[editing.qualify_from.pk] = editing.qualify_from.name
        self.set_choices("qualify", [("", "Not a final"), *offered.items()])
        self.fields["top"].widget.attrs |= {"data-when": "qualify", "data-is": " ".join(offered)}

    @classmethod
    def saved_values(cls, tournament: Tournament) -> dict[str, Any]:
        zone, times = ZoneInfo(tournament.timezone), {name: getattr(tournament, name) for name in Tournament.TIMES}
        return super().saved_values(tournament) | {
            **{name: moment.astimezone(zone).replace(tzinfo=None) for name, moment in times.items() if moment},
            "seed": tournament.seed,
            "qualify": tournament.qualify_from_id,
            "top": tournament.qualify_top or 4,
        }

    def clean_timezone(self) -> str:
        try:
            return slots.clean_timezone(self.cleaned_data["timezone"] or "UTC")
        except ValueError as problem:
            raise forms.ValidationError(str(problem)) from None

    def save(self, caller: Player) -> Tournament:
        given = self.cleaned_data
        qualify = {"from": given["qualify"], "top": given["top"] or 0} if given["qualify"] else None
        times = {name: self._time(name) for name in Tournament.TIMES}
        body = self.terms() | times | {"name": given["name"], "qualify": qualify, "seed": given.get("seed")}
        read = NewTournament.read(body) | {"timezone": given["timezone"]}
        if self.editing:
            return tournaments.change(caller, self.editing.pk, **read)
        return tournaments.create(caller, **read)

    def _time(self, name: str) -> datetime | None:
        if (typed := self.cleaned_data[name]) is None:
            return None
        moment: datetime = typed.replace(tzinfo=ZoneInfo(self.cleaned_data["timezone"]))
        saved: datetime | None = getattr(self.editing, name, None)
        # The field shows whole minutes, and must not move a time that was left alone.
        return saved if saved and saved.replace(second=0, microsecond=0) == moment else moment


def final_of(qualifier: Tournament, *, regrade: bool) -> dict[str, Any]:
    """The initial values of a form that makes a final. A regrade plays a gauntlet again, with its code and deals."""
    saved = TournamentForm.saved_values(qualifier)
    kept = ["game", "private", "hosted_only", "move_seconds", "bank_seconds", "timezone", "organisers", "fuel"]
    name, top = "final", 4
    if regrade and qualifier.is_gauntlet:
        kept += ["format", "opponents", "matches_per_pairing", "table_size", "seed"]
        name, top = "regrade", max(2, qualifier.entrant_count)
    own = {"name": f"{qualifier.name[:70]}: {name}", "format": "knockout", "qualify": qualifier.pk}
    return own | {"top": top, "expected": top} | qualifier.unusual_options() | {field: saved[field] for field in kept}
