import threading

import pytest

from hosting import fair_queue
from hosting.fair_queue import FairQueue


class Jobs:
    """Each slice of a job takes a second of pretended CPU. The first slice adds the other jobs."""

    def __init__(self, monkeypatch, jobs, **options):
        self.left = {key: slices for key, _, slices, _ in jobs}
        self.later, self.order = list(jobs), []
        monkeypatch.setattr(fair_queue, "cpu_seconds", lambda: len(self.order))
        self.queue = FairQueue(self.run, list, **{"slots": 1, "slots_per_owner": 1, "renew_seconds": 1} | options)
        self.add()

    def add(self):
        key, owners, _, low_priority = self.later.pop(0)
        self.queue.add(key, owners, low_priority=low_priority)

    def run(self, key):
        while self.later:
            self.add()
        self.order.append(key)
        self.left[key] -= 1
        return self.left[key] > 0


def test_an_owner_with_many_matches_gets_no_more_than_one_with_few(monkeypatch):
    jobs = [(name, [1], 3, False) for name in "abc"] + [("X", [2], 3, False)]
    assert "".join(Jobs(monkeypatch, jobs).order) == "aXaXaXbbbccc"


def test_low_priority_gets_a_fifth_of_the_time_beside_other_work(monkeypatch):
    order = Jobs(monkeypatch, [("l", [1], 50, True), ("T", [2], 100, False)]).order
    assert "".join(order[:5]) == "lTTTT"
    assert order[:100].count("l") == pytest.approx(20, abs=1)


def test_only_so_many_jobs_are_part_done(monkeypatch):
    jobs = [(name, [owner], 2, False) for owner, name in enumerate("abc")]
    assert "".join(Jobs(monkeypatch, jobs, most_started=1).order) == "aabbcc"


def test_a_job_that_is_added_while_it_runs_runs_again(monkeypatch):
    assert Jobs(monkeypatch, [("a", [1], 1, False), ("a", [1], 1, False)]).order == ["a", "a"]


@pytest.mark.django_db(transaction=True)
def test_a_job_that_fails_frees_its_slot():
    done = []
    queue = FairQueue(lambda key: done.append(1 / key), list, slots=1, slots_per_owner=1, renew_seconds=1)
    queue.add(0, [1])
    queue.add(1, [1])
    assert done == [1]


def test_one_owners_long_job_leaves_the_other_slots_to_others_and_is_renewed():
    began, renewed, finish, done = threading.Event(), threading.Event(), threading.Event(), []

    def run(key):
        if key == "long":
            began.set()
            finish.wait(60)
        done.append(key)

    queue = FairQueue(
        run, lambda keys: "long" in keys and renewed.set(), slots=2, slots_per_owner=1, renew_seconds=0.01
    )
    worker = threading.Thread(target=queue.add, args=["long", [1]])
    worker.start()
    began.wait(60)
    queue.add("same owner", [1])
    queue.add("other owner", [2])
    assert renewed.wait(60)
    finish.set()
    worker.join()
    assert done == ["other owner", "long", "same owner"]
