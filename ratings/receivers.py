from collections.abc import Sequence

from django.dispatch import receiver

from common.enqueue import enqueue_on_commit
from games import signals as games
from games.models import Match


@receiver(games.ended)
def on_ended(matches: Sequence[Match], **_: object) -> None:
    """A tournament has its own matches counted, in batches. The sweep makes up for a lost task."""
    for game in {match.game for match in matches if match.rated and not match.tournament}:
        enqueue_on_commit("ratings.count", game)
