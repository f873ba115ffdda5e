"""Tournaments go on while each part is killed with SIGKILL, or hung with SIGSTOP. FAULT_SEED gives another order."""

import os
import random
import threading
import time
from contextlib import ExitStack

import httpx
import pytest
from redis import Redis as Store

from runtime.roles import PROCESSES
from tests.support.clients import Api, problem
from tests.support.cluster import TEST_SETTINGS, start_cluster
from tests.support.servers import Server, copy_migrated_sqlite, manage, wait_for
from tests.support.witnesses import Patient, WebhookBot, Witness

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(900)]

SEED = int(os.environ.get("FAULT_SEED", 1))
CLOCK = {"move_seconds": 5, "bank_seconds": 10}
PAST_ANY_CLOCK = sum(CLOCK.values()) + 1
PATIENCE = 180
EVENTS = [{"game": "flip"}, {"game": "uno-flip", "options": {"max_moves": 120}}]


class Hall:
    """Three bots that dial out, one with a webhook and two of the house's, kept in tournaments."""

    def __init__(self, stack, urls):
        self.hook = stack.enter_context(WebhookBot())
        people = [Api(urls[0]).sign_up(f"owner-{n}") for n in range(4)]
        self.host = Patient.like(people[0])
        self.bots = [Patient.like(person.new_bot(f"bot-{n}")) for n, person in enumerate(people[:3])]
        self.witnesses = [stack.enter_context(Witness(bot, urls, batches=n > 0)) for n, bot in enumerate(self.bots)]
        self.bots.append(Patient.like(people[3].new_bot("hooked", webhook_url=self.hook.url)))
        self.tournaments = {event["game"]: [] for event in EVENTS}

    def moves(self):
        return sum(len(witness.acknowledged) for witness in self.witnesses)

    def finished(self, tournament_id):
        return self.host.ok("GET", f"/tournaments/{tournament_id}")["status"] == "finished"

    def keep_busy(self):
        for event in EVENTS:
            so_far = self.tournaments[event["game"]]
            if not so_far or self.finished(so_far[-1]):
                terms = {"format": "round_robin", "matches_per_pairing": 1, "entrants": ["house:eager", "house:random"]}
                so_far.append(
                    self.host.ok("POST", "/tournaments", {"name": "Cup", "clock": CLOCK} | terms | event)["id"]
                )
                for bot in self.bots:
                    bot.ok("POST", f"/tournaments/{so_far[-1]}/entries", {"bot": bot.name})
                self.host.ok("POST", f"/tournaments/{so_far[-1]}/start")

    def play_until(self, condition):
        def reached():
            self.keep_busy()
            time.sleep(0.2)
            return condition()

        wait_for(reached, PATIENCE, "play to go on")

    def play_on(self, moves):
        target = self.moves() + moves
        self.play_until(lambda: self.moves() >= target)

    def during_a_call(self, action):
        done = threading.Event()
        self.hook.during_next_call = lambda: (action(), done.set())
        # Where the tournaments have no turn for it just now, this has.
        self.bots[-1].new_match("me", "house:eager", clock=CLOCK, options={"max_moves": 10})
        wait_for(done.is_set, PATIENCE, "a call to the webhook")

    def finish_and_check(self, env):
        for witness in self.witnesses:
            witness.pause = 0
        ids = [each for of_a_game in self.tournaments.values() for each in of_a_game]
        wait_for(lambda: all(map(self.finished, ids)), 2 * PATIENCE, "the tournaments to finish")
        wait_for(lambda: not self.host.all("/matches", status="active"), PATIENCE, "the last matches")
        exports = [self.host.ok("GET", f"/matches/{match['id']}/export") for match in self.host.all("/matches")]

        assert {export["status"] for export in exports} == {"finished"}
        for each in ids:  # no pairing was played twice, or given away
            assert sum(export["tournament"] == each for export in exports) == 15
        assert [(x["id"], entry) for x in exports for entry in x["log"] if entry["by"] == "clock"] == []
        for witness in self.witnesses:
            logged = sorted(move for export in exports for move in moves_of(witness.name, export))
            wait_for(lambda w=witness, all_=logged: len(w.acknowledged) >= len(all_), what="the last answers")
            assert sorted((m["match"], m["turn"], m["action"]) for m in witness.acknowledged) == logged
            assert witness.surprises == []
        rated = [export["id"] for export in exports if export["rated"]]
        assert len(rated) == 15 * len(self.tournaments["flip"])
        assert sorted(row["match"] for row in self.host.all("/ratings/ledger", game="flip")) == sorted(rated * 2)
        assert "All is in order" in manage(env, "audit")
        print(f"{len(ids)} tournaments, {len(exports)} matches, {self.moves()} acknowledged moves")


def moves_of(name, export):
    seats = [seat["seat"] for seat in export["seats"] if seat["player"] == name]
    own = [entry["action"] for entry in export["log"] if entry["kind"] == "move" and entry["seat"] in seats]
    return [(export["id"], turn, action) for turn, action in enumerate(own)]


@pytest.fixture
def cluster(tmp_path):
    with start_cluster(tmp_path, workers=[*PROCESSES, "main-1"]) as running:
        yield running


def in_seeded_order(cluster, chance):
    victims = [*cluster.parts.values(), cluster.redis, cluster.postgres]
    return chance.sample(victims, len(victims))


def assert_refused(url):
    for path in ("/healthz", "/api/v1/matches", "/api/v1/ratings?game=flip"):
        refused = httpx.get(url + path, trust_env=False, timeout=60)
        problem(refused, 503, "busy")
        assert int(refused.headers["Retry-After"]) > 0


def assert_recovered(cluster, hall):
    hall.finish_and_check(cluster.env)
    # Had each waited out the pool's three seconds, a bot would have been told only some six times.
    assert min(witness.told_to_retry for witness in hall.witnesses) > 15
    cluster.wait_until_ready()
    assert [name for name, part in cluster.parts.items() if "The task failed" in part.log.read_text()] == []


def test_nothing_is_lost_when_each_part_of_a_cluster_is_killed(cluster):
    with ExitStack() as stack:
        hall, chance, webhooks = Hall(stack, cluster.urls), random.Random(SEED), cluster.parts["webhooks"]
        for victim in in_seeded_order(cluster, chance):
            hall.play_on(chance.randint(20, 60))
            if victim is webhooks:
                hall.during_a_call(victim.kill)
            victim.kill()
            time.sleep(PAST_ANY_CLOCK if victim in (cluster.postgres, webhooks) else chance.uniform(0, 2))
            if victim is cluster.postgres:
                assert_refused(cluster.urls[0])
            victim.start()
            cluster.wait_until_ready()

        hall.play_on(20)
        with Store.from_url(cluster.redis.url) as store:
            store.flushall()  # this time no process sees its connection drop
        assert_recovered(cluster, hall)


def test_nothing_is_lost_when_each_part_of_a_cluster_hangs(cluster):
    with ExitStack() as stack:
        hall, chance = Hall(stack, cluster.urls), random.Random(SEED)
        for victim in in_seeded_order(cluster, chance):
            hall.play_on(chance.randint(20, 60))
            with ExitStack() as hang:
                if victim is cluster.parts["webhooks"]:
                    hall.during_a_call(lambda victim=victim: hang.enter_context(victim.frozen()))
                else:
                    hang.enter_context(victim.frozen())
                time.sleep(PAST_ANY_CLOCK)
                if victim is cluster.postgres:
                    assert_refused(cluster.urls[0])
            cluster.wait_until_ready()
        assert_recovered(cluster, hall)


def test_nothing_is_lost_when_cardhall_serve_is_killed_whole(tmp_path):
    copy_migrated_sqlite(tmp_path / "data")
    with ExitStack() as stack:
        server = stack.enter_context(Server(tmp_path, {"CARDHALL_DATA": str(tmp_path / "data"), **TEST_SETTINGS}))
        hall, chance = Hall(stack, [server.url]), random.Random(SEED)
        for seconds in chance.sample([0, 1, PAST_ANY_CLOCK], 3):
            hall.play_on(chance.randint(50, 150))
            server.kill()
            time.sleep(seconds)
            server.start()

        hall.finish_and_check(server.env)
        assert "traceback" not in server.log.read_text().lower()
