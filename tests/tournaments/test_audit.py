from django.db import transaction

from games.models import Match
from ratings.models import HeadToHead, LedgerRow, Rating
from tests.support.hall import problems
from tournaments.models import Entry, Pairing, Tournament


def test_each_kind_of_damage_is_found(hall):
    hall.bots("aa", "bb")
    hall.play_out(hall.start("aa", "bb"), ["aa", "bb"])
    damages = [
        (lambda: LedgerRow.objects.filter(number=2).update(before=1500), "does not follow on"),
        (lambda: LedgerRow.objects.update(k=1), "Elo formula"),
        (lambda: LedgerRow.objects.filter(number=2).delete(), "does not hold its result"),
        (lambda: LedgerRow.objects.filter(rank=2).delete(), "lone row"),
        (lambda: Match.objects.update(rated=False), "does not have"),
        (lambda: Rating.objects.update(rating=1500), "not where its ledger ends"),
        (lambda: Rating.objects.all().delete(), "has no rating"),
        (lambda: HeadToHead.objects.update(draws=1), "head-to-head"),
        (lambda: Pairing.objects.update(match=None), "belongs to no pairing"),
        (lambda: Pairing.objects.update(status="playing"), "lost track"),
        (lambda: Pairing.objects.update(ranks=[1, 1]), "differs from the result"),
        (lambda: Pairing.objects.update(status="pending"), "some pairings are pending"),
        (lambda: Tournament.objects.update(done=1), "progress"),
        (lambda: Entry.objects.update(record={}), "differs from its pairings"),
    ]
    for damage, words in damages:
        with transaction.atomic():
            damage()
            assert words in " ".join(problems())
            transaction.set_rollback(True)
