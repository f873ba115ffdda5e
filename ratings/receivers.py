from collections.abc import Sequence

from django.dispatch import receiver

from common.enqueue import enqueue_on_commit
from games import signals as games
from games.models import Match


@receiver(games.ended)
def on_ended(matches: Sequence[Match], **_: object) -> None:
    """A tournament has its own matches counted. The sweep counts the rest, and makes up for a lost task."""
    for game in {match.game for match in matches if match.rated and not (match.tournament or _ladder_bots_only(match))}:
        enqueue_on_commit("ratings.count", game)


def _ladder_bots_only(match: Match) -> bool:
    """These end many times a second, and no one is waiting for any one of them."""
    return match.unattended and match.creator_id is None
