"""A review as JSON. Chances and losses run from 0 to 1."""

from typing import Annotated, TypedDict

from cardhall.match_json import Doc


class Decision(TypedDict):
    """A move that had a real choice, judged only by what its seat could know."""

    move: Annotated[int, Doc("Its number in the replay, which is its log entry's `seq` less one.")]
    seat: int
    played: str
    best: Annotated[str, Doc("The better move. It is the move played, unless that was a mistake.")]
    loss: Annotated[float, Doc("The chance of winning that it gave away. Within the judge's own noise, it is 0.")]
    kind: Annotated[str | None, Doc("The sort of mistake, in plain words.")]
    reason: str | None
    losses: Annotated[dict[str, float], Doc("For a mistake, the loss of every legal action. The others' are rough.")]


class MistakeKind(TypedDict):
    """One seat's mistakes of one kind."""

    kind: str
    count: int
    loss: Annotated[float, Doc("The total.")]
    move: Annotated[int, Doc("The costliest of them.")]
    best: Annotated[str, Doc("The better move there.")]
    worst: Annotated[float, Doc("The loss there.")]


class SeatReview(TypedDict):
    """How a seat did. `won` is an even share plus `play` plus `luck`, and each is a mean for a round."""

    decisions: int
    loss: Annotated[float, Doc("The mean for a decision.")]
    won: Annotated[float, Doc("Its share of the rounds. One that was cut short counts as the chance that it had.")]
    play: Annotated[float, Doc("What the others' mistakes gave it, less what its own gave away.")]
    luck: Annotated[float, Doc("The rest, which is put down to the cards.")]
    kinds: Annotated[list[MistakeKind], Doc("Costliest first.")]


class Review(TypedDict):
    """Which moves of a match were bad, and how much was luck."""

    chances: Annotated[
        list[list[float]], Doc("After the deal and each move, each seat's chance of the round (in Flip, the match).")
    ]
    round_ends: Annotated[list[int], Doc("The moves that ended a round.")]
    decisions: list[Decision]
    seats: list[SeatReview]
    caveats: Annotated[list[str], Doc("Where the judge is weak in this match.")]
