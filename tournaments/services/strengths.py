"""Fits Bradley–Terry strengths to one tournament's results."""

import time

from cardhall.stats.bradley_terry import bradley_terry
from ratings.models import FIRST_RATING, STALE
from ratings.services.strengths import next_fit_after
from tournaments.formats import Record
from tournaments.models import Tournament


def fit_tournament(tournament_id: str) -> None:
    seen, began = Tournament.objects.filter(STALE, pk=tournament_id).only("revision").first(), time.process_time()
    if seen is None:
        return
    records = {
        seed: Record.load(record) for seed, record in seen.entries.order_by("seed").values_list("seed", "record")
    }
    results = [
        (one, other, meetings.evidence, records[other].versus(one).evidence)
        for one, record in records.items()
        for other, meetings in record.against.items()
        if one < other
    ]
    fit = bradley_terry(result for result in results if result[2] or result[3])
    Tournament.objects.filter(pk=tournament_id, fitted_revision__lt=seen.revision).update(
        strengths={str(seed): [FIRST_RATING + figure for figure in estimate] for seed, estimate in fit.items()},
        fitted_revision=seen.revision,
        fit_after=next_fit_after(began),
    )
