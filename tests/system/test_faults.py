"""Tournaments go on while each part is killed with SIGKILL and started again. FAULT_SEED gives another order."""

import os
import random
import sys
import time
from contextlib import ExitStack

import httpx
import pytest
from redis import Redis as Store

from tests.support.clients import Api, problem
from tests.support.postgres import Postgres, program
from tests.support.servers import Process, Redis, Server, answers, clean_environment, free_port, manage, wait_for
from tests.support.witnesses import Patient, WebhookBot, Witness

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(900)]

SEED = int(os.environ.get("FAULT_SEED", 1))
CLOCK = {"move_seconds": 5, "bank_seconds": 10}
PAST_ANY_CLOCK = sum(CLOCK.values()) + 1
PATIENCE = 180
SETTINGS = {"CARDHALL_RATE_LIMITS": "off", "CARDHALL_WEBHOOK_ALLOW": "127.0.0.1/32"}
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

    def kill_during_a_call(self, process):
        self.hook.during_next_call = process.kill
        # Where the tournaments have no turn for it just now, this has.
        self.bots[-1].new_match("me", "house:eager", clock=CLOCK, options={"max_moves": 10})
        wait_for(lambda: process.popen.poll() is not None, PATIENCE, "a call to the webhook")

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


def test_nothing_is_lost_when_each_part_of_a_cluster_is_killed(tmp_path):
    program("redis-server")
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres(tmp_path)), stack.enter_context(Redis(tmp_path))
        services = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "CARDHALL_DATA": str(tmp_path / "data")}
        env = clean_environment(**services, **SETTINGS)
        manage(env, "bootstrap", "--migrate", "--no-league")

        ports = [free_port(), free_port()]
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        commands = {f"web-{n}": ["config.web", "--port", port] for n, port in enumerate(ports)}
        commands |= {name: ["config.worker", name.split("-")[0]] for name in ("main-0", "main-1", "bulk", "webhooks")}
        commands["beat"] = ["config.worker", "beat"]
        parts = {
            name: stack.enter_context(Process([sys.executable, "-m", *command], env, tmp_path / f"{name}.log"))
            for name, command in commands.items()
        }

        def ready():
            for name, part in parts.items():
                assert part.popen.poll() is None, f"{name} has stopped by itself: {part.output}"
            return all(answers(f"{url}/readyz") for url in urls)

        wait_for(ready, PATIENCE)
        hall, chance = Hall(stack, urls), random.Random(SEED)
        victims = [*parts.values(), redis, postgres]
        for victim in chance.sample(victims, len(victims)):
            hall.play_on(chance.randint(20, 60))
            if victim is parts["webhooks"]:
                hall.kill_during_a_call(victim)
            victim.kill()
            time.sleep(PAST_ANY_CLOCK if victim in (postgres, parts["webhooks"]) else chance.uniform(0, 2))
            if victim is postgres:
                for path in ("/healthz", "/api/v1/matches", "/api/v1/ratings?game=flip"):
                    refused = httpx.get(urls[0] + path, trust_env=False, timeout=60)
                    problem(refused, 503, "busy")
                    assert int(refused.headers["Retry-After"]) > 0
            victim.start()
            wait_for(ready, PATIENCE)

        hall.play_on(20)
        with Store.from_url(redis.url) as store:
            store.flushall()  # this time no process sees its connection drop

        hall.finish_and_check(env)
        # Had each waited out the pool's three seconds, a bot would have been told only some six times.
        assert min(witness.told_to_retry for witness in hall.witnesses) > 15
        wait_for(ready, PATIENCE)
        assert [name for name, part in parts.items() if "The task failed" in part.log.read_text()] == []


def test_nothing_is_lost_when_cardhall_serve_is_killed_whole(tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(Server(tmp_path, {"CARDHALL_DATA": str(tmp_path / "data"), **SETTINGS}))
        hall, chance = Hall(stack, [server.url]), random.Random(SEED)
        for seconds in chance.sample([0, 1, PAST_ANY_CLOCK], 3):
            hall.play_on(chance.randint(50, 150))
            server.kill()
            time.sleep(seconds)
            server.start()

        hall.finish_and_check(server.env)
        assert "traceback" not in server.log.read_text().lower()
