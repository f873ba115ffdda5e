"""Reading moves. A serializer would cost more than making them, so it only words the errors."""

from typing import Any

from rest_framework import serializers

from cardhall.bots.turn import MAX_NOTE_LENGTH
from common import limits
from common.api.inputs import Count, Input
from common.api.problems import as_problem
from common.errors import Invalid, TooLarge
from games.services.moves import Move

_LARGEST = 2**31 - 1
_ID_LENGTH = 40


class NewMove(Input):
    """A move."""

    turn = Count(help_text="`you.turn`: how many moves your seat has made. It makes the move safe to send again.")
    action = serializers.CharField(max_length=limits.ACTION_LENGTH, help_text="One of `you.legal`.")
    note = serializers.CharField(
        required=False,
        allow_null=True,
        allow_blank=True,
        trim_whitespace=False,
        help_text=f"A bot's reason, shown to its owner once the match is over. Cut to {MAX_NOTE_LENGTH} characters.",
    )
    player = serializers.CharField(max_length=100, required=False, help_text="The guest of yours that makes it.")


class BatchMove(NewMove):
    """A move in one of your matches."""

    match = serializers.CharField(max_length=_ID_LENGTH)


def read_id(typed: str) -> str:
    return typed.strip().lower()


def read_move(match_id: str, given: dict[str, Any]) -> Move:
    plain = len(given) == 2 and _is_plain({**given, "match": match_id}) and given["action"].strip()
    return Move(read_id(match_id), **(given if plain else NewMove.read(given)))


def read_moves(given: Any) -> list[Move]:
    if not isinstance(given, list):
        raise Invalid({"moves": "Expected a list of {match, turn, action}."})
    if len(given) > limits.BATCH_MOVES:
        raise TooLarge(f"A batch may hold {limits.BATCH_MOVES} moves. Send the rest in another call.")
    moves = [move if _is_plain(move) else _checked(index, move) for index, move in enumerate(given)]
    return [
        Move(read_id(move["match"]), move["turn"], move["action"], move.get("note"), move.get("player"))
        for move in moves
    ]


def _is_plain(move: Any) -> bool:
    match move:
        case {"match": str(match_id), "turn": turn, "action": str(action)} if len(move) == 3 and type(turn) is int:
            return 0 <= turn <= _LARGEST and 0 < len(match_id) <= _ID_LENGTH and 0 < len(action) <= limits.ACTION_LENGTH
    return False


def _checked(index: int, move: Any) -> dict[str, Any]:
    try:
        return BatchMove.read(move)
    except serializers.ValidationError as error:
        raise as_problem(serializers.ValidationError({f"moves.{index}": error.detail})) or error from None


def read_seen(given: Any) -> dict[str, int]:
    if not isinstance(given, dict):
        raise Invalid({"seen": "Expected an object from match ids to the last seq that you know of each."})
    if len(given) > limits.BATCH_SEEN:
        raise TooLarge(f"`seen` may hold {limits.BATCH_SEEN} matches. Drop each match once it has been in `ended`.")
    if bad := [match_id for match_id, seq in given.items() if type(seq) is not int or not 0 <= seq <= _LARGEST]:
        raise Invalid({f"seen.{match_id[:_ID_LENGTH]}": "Expected a seq: a whole number from 0." for match_id in bad})
    return {read_id(match_id): seq for match_id, seq in given.items()}
