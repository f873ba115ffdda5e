"""The terms that need more than a line of template to put into words."""

from collections.abc import Sequence

from players.models import Player
from tournaments import selectors
from tournaments.forms.terms import option_label, option_value
from tournaments.models import Competition, Tournament


def rated_in_words(competition: Competition, bots: Sequence[Player]) -> tuple[str, str]:
    """A short answer, and its reason or exceptions."""
    if not competition.rated:
        # What follows a colon lists options by their names in the API. The page has them in words.
        return "No", competition.unrated_reason.partition(":")[0].rstrip(".") + "."
    started = isinstance(competition, Tournament) and competition.started_at is not None
    if selectors.no_table_is_rated(competition, bots):
        return "No" if started else "Not with these entrants", "Every table seats two bots of one owner."
    if isinstance(competition, Tournament) and started and (unrated := selectors.unrated_matches(competition)):
        return f"All but {sum(unrated.values())} of its matches", " ".join(unrated)
    if selectors.share_an_owner(bots):
        return "In part", "A match between two bots of one owner is not rated."
    return "Yes", ""


def options_in_words(competition: Competition) -> list[tuple[str, str]]:
    """The game's options that are not the standard ones. The target score has a line of its own."""
    if not competition.game_installed:
        return []
    unusual = competition.unusual_options()
    return [
        (option_label(option), option_value(option, value))
        for option in competition.rules.known_options
        if option.name != "target_score" and (value := unusual.get(option.name)) is not None
    ]
