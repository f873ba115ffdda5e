"""Row locks, held until the transaction ends."""

from ratings.models import Ladder


def ladder(game: str) -> Ladder:
    return Ladder.objects.select_for_update(no_key=True).get_or_create(game=game)[0]
