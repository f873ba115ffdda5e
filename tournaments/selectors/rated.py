"""Which of a tournament's matches are rated. Terms that allow rating are not enough: it depends on who is seated."""

from collections.abc import Sequence

from django.db.models import Count

from games.models import Match
from players.models import Player
from tournaments.models import Terms, Tournament


def _owners(bots: Sequence[Player]) -> int:
    """Each house bot counts as an owner of its own."""
    return len({bot.owner_id or bot.pk for bot in bots})


def no_table_is_rated(terms: Terms, bots: Sequence[Player]) -> bool:
    return _owners(bots) < min(terms.table_size, len(bots))


def share_an_owner(bots: Sequence[Player]) -> bool:
    return _owners(bots) < len(bots)


def unrated_matches(tournament: Tournament) -> dict[str, int]:
    """How many of the matches dealt so far were not rated, by reason."""
    unrated = Match.objects.filter(tournament=tournament.pk, rated=False).exclude(status=Match.Status.VOID)
    return dict(unrated.values_list("unrated_reason").annotate(Count("id")).order_by("unrated_reason"))
