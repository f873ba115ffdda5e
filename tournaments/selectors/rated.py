"""Which of a tournament's matches are rated. Terms that allow rating are not enough: it depends on who is seated."""

from collections.abc import Sequence

from django.db.models import Count

from games.models import Match
from players.models import Player
from tournaments.models import Competition, Terms, Tournament


def _owners(bots: Sequence[Player]) -> int:
    """Each house bot counts as an owner of its own."""
    return len({bot.owner_id or bot.pk for bot in bots})


def no_table_is_rated(terms: Terms, bots: Sequence[Player]) -> bool:
    return _owners(bots) < min(terms.table_size, len(bots))


def rated_in_words(competition: Competition, bots: Sequence[Player]) -> tuple[str, str]:
    """A short answer, and its reason or exceptions."""
    if not competition.rated:
        # What follows a colon lists options by their names in the API. The page has them in words.
        return "No", competition.unrated_reason.partition(":")[0].rstrip(".") + "."
    started = isinstance(competition, Tournament) and competition.started_at is not None
    if no_table_is_rated(competition, bots):
        return "No" if started else "Not with these entrants", "Every table seats two bots of one owner."
    matches = Match.objects.filter(tournament=competition.pk, rated=False).exclude(status=Match.Status.VOID)
    by_reason = matches.values_list("unrated_reason").annotate(Count("id")).order_by("unrated_reason")
    if started and (unrated := dict(by_reason)):
        return f"All but {sum(unrated.values())} of its matches", " ".join(unrated)
    if _owners(bots) < len(bots):
        return "In part", "A match between two bots of one owner is not rated."
    return "Yes", ""
