"""What makes a move quick must change no answer."""

from games.models import Match


def test_quick_moves_change_no_indexed_column_and_the_clock_still_fires_at_its_deadline(
    api, seat_all, ada, bob, time, tasks
):
    duel = seat_all(ada, bob, clock={"move_seconds": 10, "bank_seconds": 0})
    indexed = Match.objects.values_list("due_at", "changed_at")
    before = indexed.get()
    time.passes(1)
    duel.step()
    assert indexed.get() == before

    time.passes(9.5)
    tasks.tick()
    assert [entry["by"] for entry in api.log(duel)] == ["house", "player"]
    time.passes(0.6)
    tasks.tick()
    assert Match.objects.get().seq == 3
    assert api.log(duel)[-1]["by"] == "clock"


def test_a_deadline_that_comes_nearer_is_never_put_off(seat_all, ada, bob, time, tasks):
    duel = seat_all(ada, bob, clock={"move_seconds": 5, "bank_seconds": 100})
    slow = duel.mover
    time.passes(100)
    for mover in (slow, duel.other):
        while duel.mover is mover:
            duel.step()
    seq = Match.objects.get().seq
    time.passes(10.1)
    tasks.tick()
    assert Match.objects.get().seq > seq
