"""The site's forms for making, editing and entering tournaments and schedules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, ClassVar, NamedTuple
from zoneinfo import ZoneInfo

from django import forms

from cardhall.rules import GAMES
from common import limits
from common.errors import Invalid, Problem
from common.pages.forms import Form
from players.models import Player
from tournaments import forecast, slots
from tournaments.api.requests import NewTournament, TermsInput
from tournaments.forms import repeat, terms
from tournaments.models import Competition, Schedule, Tournament
from tournaments.selectors.access import organised_tournaments
from tournaments.terms import UNRATED_BY_CHOICE, check_size, validate

_DUEL = ("format", [Tournament.Format.DUEL])
_QUALIFIERS_OFFERED = 50
_EXPECTED = 30


class Section(NamedTuple):
    title: str
    names: Sequence[str]
    folded: bool = False


_ABOUT = Section("", ["name", "description", "organisers"])
_PLAY = Section("Play", ["game", "format", "matches_per_pairing", "rounds", "table_size", "opponents", "expected"])
_ENTRANTS = Section(
    "Entrants",
    ["first", "second", "entrants", "private", "hosted_only", "entry_code", "max_entries_per_owner", "max_entrants"],
)
_OPTIONS = Section("Game options and house rules", list(terms.OPTIONS), folded=True)
_CLOCK = Section(
    "Clock, fuel and rating", ["move_seconds", "bank_seconds", "fuel", *terms.SPRT, "unrated"], folded=True
)


class _TermsForm(terms.TermsFields, Form):
    first = forms.ChoiceField(label="Bot on trial", required=False, help_text="The new one. Is it stronger?")
    second = forms.ChoiceField(label="Against", required=False, help_text="The old one.")
    entrants = forms.MultipleChoiceField(
        label="Enter now", required=False, widget=forms.CheckboxSelectMultiple, help_text="Others enter their own bots."
    )
    unrated = forms.BooleanField(required=False, help_text="Otherwise it is rated if its terms allow.")
    expected = forms.IntegerField(
        label="Entrants expected",
        required=False,
        min_value=1,
        max_value=limits.ENTRANTS,
        initial=_EXPECTED,
        help_text="Only for the estimate below.",
    )

    sections: ClassVar[Sequence[Section]]
    only_when = terms.ONLY_WHEN | {
        "first": _DUEL,
        "second": _DUEL,
        "entrants": terms.NOT_A_DUEL,
        "expected": terms.NOT_A_DUEL,
        "unrated": terms.MAY_BE_RATED,
    }

    def __init__(self, *args: Any, organiser: Player, editing: Competition | None = None, **kwargs: Any) -> None:
        super().__init__(*args, organiser=organiser, editing=editing, **kwargs)
        bots = [] if editing else [(name, name) for name in terms.enterable(organiser)]
        for name in ("first", "second", "entrants"):
            if editing:
                del self.fields[name]
            else:
                self.set_choices(name, bots if name == "entrants" else [("", "Leave open"), *bots])

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("second") and not self.cleaned_data.get("first"):
            self.add_error("first", "Choose the bot on trial too, or it would be the other one.")

    def forecast(self) -> str:
        """In words, for the values that the form shows."""
        shown = {name: self[name].value() for name in self.fields if name not in ("first", "second", "entrants")}
        shown["game"], shown["format"] = (
            shown["game"] or next(iter(GAMES)),
            shown["format"] or Tournament.Format.values[0],
        )
        return ForecastForm(shown, organiser=self.organiser).words()

    def by_section(self) -> Iterator[tuple[Section, list[forms.BoundField]]]:
        """A folded section is opened if it has an error."""
        for section in self.sections:
            fields = [self[name] for name in section.names if name in self.fields]
            yield section._replace(folded=section.folded and not any(field.errors for field in fields)), fields

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        """Errors are named by their paths in the API, such as `tournament.clock.move_seconds`."""
        with super().showing_problems():
            try:
                yield
            except Invalid as invalid:
                raise Invalid({self._field_of(path): why for path, why in invalid.errors.items()}) from None

    def _field_of(self, path: str) -> str:
        parts = path.split(".")
        if "entrants" in parts and "second" in self.cleaned_data:
            return "second"
        # An error must not go to a field that is out of sight.
        shown = self.fields.keys() - self.out_of_sight()
        return next((part for part in reversed(parts) if part in shown), f"form.{path}")

    def more_terms(self) -> dict[str, Any]:
        given = self.cleaned_data
        rated: dict[str, Any] = {"rated": False if given.get("unrated") else None}
        if "entrants" not in self.fields:
            return rated
        return rated | {"entrants": given.get("entrants", list(terms.filled(given, "first", "second").values()))}


class ForecastForm(_TermsForm):
    """Reads the terms from either form, however much else is still to be filled in."""

    def words(self) -> str:
        self.is_valid()
        given = self.cleaned_data
        if "game" not in given or "format" not in given:
            return ""
        try:
            body = {name: value for name, value in terms.as_api_terms(given).items() if name != "organisers"}
            planned = Tournament(**validate(**terms.read_as(TermsInput, body)))
            check_size(planned, 2 if planned.format == Tournament.Format.DUEL else given.get("expected") or _EXPECTED)
        except Invalid as invalid:
            return " ".join(invalid.errors.values())
        except Problem as problem:
            return problem.detail
        return forecast.of(planned, given.get("expected") or _EXPECTED).words


def time_field(label: str, help_text: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, required=False, widget=widget, help_text=help_text)


class TournamentForm(_TermsForm):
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

    only_when = {**_TermsForm.only_when, "seed": terms.ONLY_WHEN["opponents"]}
    sections = (
        _ABOUT,
        _PLAY._replace(names=[*_PLAY.names, "seed"]),
        _ENTRANTS._replace(names=[*_ENTRANTS.names, "qualify", "top"]),
        Section("When", [*Tournament.TIMES, "timezone"]),
        _OPTIONS,
        _CLOCK,
    )

    def __init__(self, *args: Any, organiser: Player, editing: Tournament | None = None, **kwargs: Any) -> None:
        self.editing = editing
        super().__init__(*args, organiser=organiser, editing=editing, saved=editing and _saved(editing), **kwargs)
        own = (
            organised_tournaments(organiser)
            .exclude(status=Tournament.Status.CANCELLED)
            .exclude(pk=editing and editing.pk)
        )
        offered = dict(own.order_by("-created_at").values_list("id", "name")[:_QUALIFIERS_OFFERED])
        if editing and editing.qualify_from:
            offered[editing.qualify_from.pk] = editing.qualify_from.name
        self.set_choices("qualify", [("", "Not a final"), *offered.items()])
        self.fields["top"].widget.attrs |= {"data-when": "qualify", "data-is": " ".join(offered)}

    def clean_timezone(self) -> str:
        try:
            return slots.clean_timezone(self.cleaned_data["timezone"] or "UTC")
        except ValueError as problem:
            raise forms.ValidationError(str(problem)) from None

    def arguments(self) -> dict[str, Any]:
        """Of `tournaments.create` or `tournaments.change`. Raises Invalid."""
        given = self.cleaned_data
        qualify = {"from": given["qualify"], "top": given["top"] or 0} if given["qualify"] else None
        body = terms.as_api_terms(given) | self.more_terms() | {name: self._time(name) for name in Tournament.TIMES}
        checked = terms.read_as(
            NewTournament, body | {"name": given["name"], "qualify": qualify, "seed": given.get("seed")}
        )
        return checked | {"timezone": given["timezone"]}

    def _time(self, name: str) -> datetime | None:
        if (typed := self.cleaned_data[name]) is None:
            return None
        moment: datetime = typed.replace(tzinfo=ZoneInfo(self.cleaned_data["timezone"]))
        saved: datetime | None = getattr(self.editing, name, None)
        # The field shows whole minutes, and must not move a time that was left alone.
        return saved if saved and saved.replace(second=0, microsecond=0) == moment else moment


def _saved(tournament: Tournament) -> dict[str, Any]:
    zone, times = ZoneInfo(tournament.timezone), {name: getattr(tournament, name) for name in Tournament.TIMES}
    return {
        **terms.saved_terms(tournament),
        **{name: moment.astimezone(zone).replace(tzinfo=None) for name, moment in times.items() if moment},
        "name": tournament.name,
        "seed": tournament.seed,
        "timezone": tournament.timezone,
        "unrated": tournament.unrated_reason == UNRATED_BY_CHOICE,
        "qualify": tournament.qualify_from_id,
        "top": tournament.qualify_top or 4,
    }


def final_of(qualifier: Tournament) -> dict[str, Any]:
    """The initial values of a form that makes a final."""
    kept = ("game", "private", "hosted_only", "move_seconds", "bank_seconds", "timezone")
    return {name: getattr(qualifier, name) for name in kept} | {
        **qualifier.unusual_options(),
        "name": f"{qualifier.name[:70]}: final",
        "format": Tournament.Format.KNOCKOUT,
        "qualify": qualifier.pk,
        "organisers": terms.saved_terms(qualifier)["organisers"],
        "fuel": terms.saved_terms(qualifier)["fuel"],
        "expected": 4,
    }


def regrade_of(gauntlet: Tournament) -> dict[str, Any]:
    """The initial values of a form that plays a gauntlet again, with the same code and the same deals."""
    same = {
        name: getattr(gauntlet, name) for name in ("format", "opponents", "matches_per_pairing", "table_size", "seed")
    }
    everyone = max(2, gauntlet.entrant_count)
    return final_of(gauntlet) | same | {"name": f"{gauntlet.name[:70]}: regrade", "top": everyone, "expected": everyone}


class ScheduleForm(repeat.RepeatFields, _TermsForm):
    sections = (
        Section("", ["name", "description", "tournament_name", "organisers"]),
        Section("When", ["repeat", "weekday", "at", "cron", "timezone", "duration_minutes"]),
        _PLAY,
        _ENTRANTS,
        _OPTIONS,
        _CLOCK,
    )
    only_when = {**_TermsForm.only_when, **repeat.ONLY_WHEN}

    def __init__(self, *args: Any, organiser: Player, editing: Schedule | None = None, **kwargs: Any) -> None:
        saved = editing and repeat.saved_schedule(editing) | {"unrated": editing.unrated_reason == UNRATED_BY_CHOICE}
        super().__init__(*args, organiser=organiser, editing=editing, saved=saved, **kwargs)

    def arguments(self) -> dict[str, Any]:
        """Of `schedules.create` or `schedules.change`. Raises Invalid."""
        return repeat.read_schedule(self.cleaned_data, **self.more_terms())


class EntryForm(Form):
    """The service checks the bot's name, so that a bot which is entered already gets a plain answer."""

    bot = forms.CharField(max_length=100)
    entry_code = forms.CharField(max_length=200, required=False, widget=forms.TextInput({"autocomplete": "off"}))

    def offer(self, bots: Sequence[str], *, needs_code: bool) -> None:
        self.fields["bot"].widget = forms.Select(choices=[(name, name) for name in bots])
        if not needs_code:
            self.fields["entry_code"].widget = forms.HiddenInput()


class VersionDuelForm(Form):
    bot = forms.RegexField(r"^[^/@]+$", max_length=100)
    game = forms.CharField(max_length=32)
    first = forms.IntegerField(min_value=1, max_value=10**8)
    second = forms.IntegerField(min_value=1, max_value=10**8)
