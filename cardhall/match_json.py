"""The JSON of a match, defined once: the API sends it, the OpenAPI schema describes it, and the kit saves it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Final, Literal, NotRequired, TypedDict, cast

from . import log
from .referee import Referee
from .rules import OPEN, Event, Options, View

EXPORT_FORMAT: Final = 1


@dataclass(frozen=True, slots=True)
class Doc:
    """What the schema says of a field, beside its type."""

    description: str
    format: str | None = None
    ref: str | None = None
    """The schema component that describes the value, or its items, where each game has its own shape."""
    null_only_locally: bool = False
    """Null in a match played without a server, and never in the API."""


Status = Literal["waiting", "active", "finished", "void"]
VoidReason = Literal["cancelled", "declined", "expired", "fault", "staff"]
Ending = Literal["won", "drawn", "move_limit", "forfeit", "resigned"]
Left = Literal["resign", "forfeit"]


class Clock(TypedDict):
    """The time that each seat has."""

    move_seconds: Annotated[float, Doc("The time for each move.")]
    bank_seconds: Annotated[float, Doc("Extra time for the whole match, used by moves that take longer.")]


class HostedSeat(TypedDict):
    """What played a hosted seat. With the bot's files, it is all that is needed to play the seat again."""

    version: Annotated[int | None, Doc("The number of the bot's version. Null for a draft from the editor.")]
    code_hash: Annotated[str, Doc("That of the version's files.")]
    runner: Annotated[str | None, Doc("The SHA-256 of the Python runner. Null for other languages.")]
    fuel: Annotated[int, Doc("The fuel that it used in all.")]
    allowance: Annotated[int, Doc("The fuel that it had for each turn.")]
    bank: Annotated[int, Doc("The extra fuel that it had for the whole match.")]
    passes: Annotated[list[int], Doc("The seqs at which it was asked and no move of its own followed.")]
    move_fuel: NotRequired[Annotated[list[int], Doc("The fuel of each of its moves, in thousands.")]]
    wasmtime: NotRequired[Annotated[str, Doc("The version of wasmtime that counted the fuel.")]]
    match: NotRequired[Annotated[str, Doc("What it was told as `turn.match`, if that was not the match's id.")]]


class Seat(TypedDict):
    """A seat and who plays it."""

    seat: Annotated[int, Doc("Its number, from 0.")]
    player: Annotated[str | None, Doc("Null while the seat is open.")]
    display_name: Annotated[str | None, Doc("What its app calls a guest.")]
    version: Annotated[str | None, Doc("The bot's version when it took the seat.")]
    seated: Annotated[bool, Doc("False while the seat is open, or its player is only invited.")]
    left: Annotated[Left | None, Doc("How its player left the match, if it did.")]
    bank_ms: Annotated[int | None, Doc("What is left of its time bank. Null without a clock.")]
    deadline: Annotated[str | None, Doc("When the clock moves for it. Null unless its clock runs.", "date-time")]
    hosted: NotRequired[Annotated[HostedSeat, Doc("Only in an export, for a hosted bot that was started.")]]
    text: NotRequired[Annotated[str, Doc("With `text=true`: what the sentences call it.")]]


class You(TypedDict):
    """The caller's own seat."""

    seat: Annotated[int, Doc("The caller's seat number.")]
    turn: Annotated[int, Doc("Send it with your move.")]
    legal: Annotated[list[str], Doc("The actions that the caller may take now.")]
    time_left_ms: Annotated[int | None, Doc("Until the clock moves for the caller. Null unless its clock runs.")]
    text: NotRequired[Annotated[str, Doc("With `text=true`: the news, the table, and what each legal action does.")]]


class Result(TypedDict):
    """How a match ended."""

    ranks: Annotated[list[int], Doc("By seat. The best is 1, and seats that tie share a rank.")]
    scores: Annotated[list[int], Doc("By seat.")]
    ending: Annotated[Ending, Doc("Why play ended.")]
    text: NotRequired[Annotated[str, Doc("With `text=true`: who won, as a sentence.")]]


class Match(TypedDict):
    """A match, as one viewer may see it."""

    id: Annotated[str, Doc("The match's id.")]
    game: Annotated[str, Doc("The game's slug.")]
    rules_version: Annotated[int, Doc("The version of the game's rules that it is played by.")]
    status: Annotated[Status, Doc("`waiting` until every seat is taken.")]
    rated: Annotated[bool, Doc("Whether the result changes ratings.")]
    unrated_reason: Annotated[str | None, Doc("Why it is not rated.")]
    tournament: Annotated[str | None, Doc("The id of the tournament that it belongs to.")]
    options: Annotated[Options, Doc("Every option of the game, defaults included.")]
    clock: Annotated[Clock | None, Doc("Null if there is no time limit.")]
    house_delay: Annotated[float, Doc("The seconds that a house bot waits before it moves.")]
    seats: Annotated[list[Seat], Doc("In seat order.")]
    seq: Annotated[int, Doc("That of the last log entry.")]
    to_act: Annotated[list[int], Doc("The seats that the game waits for.")]
    view: Annotated[
        View | None, Doc("The caller's, or a spectator's once it has left. Null until the deal.", ref="View")
    ]
    you: Annotated[You | None, Doc("Null for a spectator.")]
    seed_hash: Annotated[str, Doc("The SHA-256 of the seed, published before the deal.")]
    seed: Annotated[str | None, Doc("Null until the match is over.")]
    seed_given: Annotated[bool, Doc("The creator chose the seed, and so can know every card.")]
    invite_only: Annotated[bool, Doc("Whether an open seat needs the invitation's token.")]
    invite_token: Annotated[str | None, Doc("Shown to the creator alone.")]
    private: Annotated[bool, Doc("Whether it is hidden from all who have no part in it.")]
    metadata: Annotated[dict[str, Any] | None, Doc("The creator's own object, shown to the creator alone.")]
    result: Annotated[Result | None, Doc("Null unless the match is finished.")]
    void_reason: Annotated[VoidReason | None, Doc("Null unless the match is void.")]
    created_at: Annotated[str | None, Doc("When it was made.", "date-time", null_only_locally=True)]
    ended_at: Annotated[str | None, Doc("Null until the match is over.", "date-time")]


class Entry(TypedDict):
    """One entry of a match's log, as one viewer may see it."""

    seq: Annotated[int, Doc("Its place in the log, from 1.")]
    kind: Annotated[Literal["start", "move", "resign", "forfeit", "void"], Doc("What happened.")]
    seat: Annotated[int | None, Doc("The seat that moved or left.")]
    action: Annotated[str | None, Doc("Cut short, or null, where the caller may not know it yet.")]
    by: Annotated[Literal["player", "clock", "house", "staff"], Doc("Who did it.")]
    at: Annotated[str | None, Doc("When it was made.", "date-time", null_only_locally=True)]
    events: Annotated[list[Event], Doc("What it did, in order.", ref="Event")]
    text: NotRequired[Annotated[str, Doc("With `text=true`: what it did, in sentences.")]]


class MatchWithLog(Match):
    """A match with the log entries that the caller has not seen."""

    log: NotRequired[Annotated[list[Entry], Doc("The entries after the seq in `seen`.")]]


class FieldsVersion(TypedDict):
    """Which of the fields that a game gained over time an export must have. 0 is the game's first release."""

    deal: Annotated[int, Doc("When the match was dealt: its options and its log have at least these.")]
    export: Annotated[int, Doc("When it was exported: its view has these.")]


class Export(Match):
    """A match that is over, with its seed and its whole log: all that is needed to check it."""

    format: Annotated[int, Doc("The version of this file's format.")]
    fields_version: Annotated[FieldsVersion | None, Doc("Null if the match was never dealt.")]
    log: Annotated[list[Entry], Doc("Every entry, with its secrets.")]


def export_json(match: Match, entries: Iterable[log.Entry], referee: Referee | None) -> Export:
    """`match` is over, and as a spectator sees it."""
    told = [entry.told_to(OPEN) for entry in entries]
    export = cast(Export, {"format": EXPORT_FORMAT, "fields_version": None, **match, "log": told})
    if referee:
        game = referee.game
        export["fields_version"] = {"deal": referee.fields_version, "export": game.fields_version()}
        # A table that was opened before an upgrade, and dealt after it, is stored without the newer options.
        export["options"] = {name: game.options[name] for name in game.options_as_of(referee.fields_version)}
    return export
