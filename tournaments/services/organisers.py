"""The people who help to run a tournament or a schedule, such as teaching assistants."""

from collections.abc import Sequence

from common.errors import Forbidden, Invalid
from players import selectors as players
from players.models import Player
from tournaments.models import Competition


def set_names(caller: Player | None, competition: Competition, names: Sequence[str]) -> None:
    """Only its creator changes the list. Staff may not either, since organisers read code and class lists."""
    people = {name: players.find(name, caller) for name in names}
    chosen = {person for person in people.values() if person and person.pk != competition.creator_id}
    for name, person in people.items():
        if person is None or person.kind != Player.Kind.PERSON or person.is_guest:
            raise Invalid({"organisers": f"No one who has signed up is named {name!r}."})
    if chosen != set(competition.organisers.all()):
        if caller and caller.pk != competition.creator_id:
            raise Forbidden(f"Only whoever made this {competition.kind} can change its organisers.")
        competition.organisers.set(chosen)
