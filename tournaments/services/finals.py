"""Finals: tournaments whose entrants are the best few of another, which is their qualifier."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from cardhall.bots import house_bots
from common.errors import Invalid
from tournaments import terms
from tournaments.models import Entry, Pairing, Tournament
from tournaments.selectors import access, standings


def set_qualifier(final: Tournament, qualify: Mapping[str, Any] | None) -> None:
    """`qualify` has `from`, an id, and `top`."""
    if qualify is None:
        final.qualify_from, final.qualify_top = None, None
        return
    qualifier = Tournament.objects.filter(pk=qualify["from"].strip().lower()).first()
    if qualifier is None or not access.organises(final.creator, qualifier):
        raise Invalid({"qualify.from": "The organiser has no tournament with that id."})
    if qualifier.status == Tournament.Status.CANCELLED:
        raise Invalid({"qualify.from": "That tournament was cancelled."})
    earlier: Tournament | None = qualifier
    while earlier and earlier.open:
        if earlier.pk == final.pk:
            raise Invalid({"qualify.from": "A tournament can't qualify for itself, even by way of others."})
        earlier = earlier.qualify_from
    final.qualify_from, final.qualify_top = qualifier, qualify["top"]


def check(final: Tournament, entrants: int) -> None:
    """Refuses terms that a final can't have."""
    if final.qualify_from is None or final.qualify_top is None:
        return
    errors = {}
    if entrants:
        errors["qualify"] = "A final has no entrants of its own. They come from the other tournament."
    if final.entries_close_at:
        errors["entries_close_at"] = "A final takes no entries, and plays the versions that qualified."
    if final.max_entrants and final.qualify_top > final.max_entrants:
        errors["qualify.top"] = f"There is room for {final.max_entrants} entrants."
    if final.hosted_only and not final.qualify_from.hosted_only:
        errors["hosted_only"] = "The other tournament's entrants were not told that you could read their code."
    if errors:
        raise Invalid(errors)
    terms.check_size(final, final.qualify_top)


def is_decided(qualifier: Tournament) -> bool:
    """A tournament that reaches its end time is finished while its last matches are still in play."""
    playing = qualifier.pairings.filter(status=Pairing.Status.PLAYING)
    return qualifier.status == Tournament.Status.FINISHED and not playing.exists()


def enter_qualifiers(final: Tournament, qualifier: Tournament) -> None:
    """Enter the best, in their order and with their versions. The next best replaces a bot that can't play."""
    chosen: list[Entry] = []
    by_owner: Counter[int | None] = Counter()
    for standing in standings.of(qualifier):
        entry, bot = standing.entry, standing.entry.player
        if (
            entry.has_left
            or standing.yardstick
            or any(bot == other.player for other in chosen)
            or (bot.is_house and bot.name not in house_bots(final.game))
        ):
            continue
        by_owner[bot.owner_id] += 1
        if bot.is_house or not final.max_entries_per_owner or by_owner[bot.owner_id] <= final.max_entries_per_owner:
            chosen.append(
                Entry(tournament=final, player=bot, version=entry.version, hosted_version=entry.hosted_version)
            )
    final.entrant_count = len(Entry.objects.bulk_create(chosen[: final.qualify_top]))
    final.hosted_only &= qualifier.hosted_only  # the qualifier's terms may have changed since
