"""Cardhall as it is deployed: PostgreSQL, Redis, two web processes, and a process for each worker role."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from runtime.roles import PROCESSES

from .clients import Api
from .postgres import Postgres, program
from .servers import (
    Process,
    Redis,
    admin_client,
    answers,
    clean_environment,
    free_port,
    fresh_database,
    manage,
    migrated_once,
    unique,
    wait_for,
)

TEST_SETTINGS = {"CARDHALL_RATE_LIMITS": "off", "CARDHALL_WEBHOOK_ALLOW": "127.0.0.1/32"}


class Cluster:
    """`urls` has the address of each web process. `parts` has every process, named web-0, web-1, main and so on."""

    def __init__(self, stack, folder, postgres, redis, settings, workers):
        self.postgres, self.redis = postgres, redis
        services = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "CARDHALL_DATA": str(folder / "data")}
        self.env = clean_environment(**services | TEST_SETTINGS | settings)
        self._bootstrap_output = self.manage("bootstrap", "--migrate", "--no-league")

        ports = [free_port(), free_port()]
        self.urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.api = Api(self.urls[0])
        commands = {f"web-{n}": ["config.web", "--port", port] for n, port in enumerate(ports)}
        commands |= {name: ["config.worker", name.split("-")[0]] for name in workers}
        self.parts = {
            name: stack.enter_context(Process([sys.executable, "-m", *command], self.env, folder / f"{name}.log"))
            for name, command in commands.items()
        }
        self._probe = "readyz" if set(PROCESSES) <= set(workers) else "healthz"
        self.wait_until_ready()

    def wait_until_ready(self):
        def ready():
            for name, part in self.parts.items():
                assert part.popen.poll() is None, f"{name} has stopped by itself: {part.output}"
            return all(answers(f"{url}/{self._probe}") for url in self.urls)

        wait_for(ready, 180, f"/{self._probe}")

    def via(self, web, client):
        """The same caller, talking to web process 0 or 1."""
        return Api(self.urls[web], client.name, client.key)

    def person(self, name="player"):
        """A new person, who talks to web process 0."""
        return self.api.sign_up(unique(name))

    def admin(self):
        return admin_client(self.api, self._bootstrap_output)

    def manage(self, *arguments):
        return manage(self.env, *arguments)


def copy_migrated_tables(postgres):
    def make(folder):
        with fresh_database(postgres.url) as url:
            manage(clean_environment(CARDHALL_DATA=str(folder), DATABASE_URL=url), "migrate")
            subprocess.run([program("pg_dump"), "--file", folder / "dump", url], check=True)
        return folder / "dump"

    restore = ["--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--file", migrated_once(".sql", make), postgres.url]
    subprocess.run([program("psql"), *restore], check=True, stdout=subprocess.DEVNULL)


@contextmanager
def start_cluster(folder, workers=PROCESSES, postgres=None, **settings):
    """A cluster with a PostgreSQL and a Redis of its own, whatever the suite runs on, so any part may be killed."""
    program("redis-server")
    with ExitStack() as stack:
        if postgres is None:
            postgres = stack.enter_context(Postgres(folder))
            copy_migrated_tables(postgres)
        yield Cluster(stack, folder, postgres, stack.enter_context(Redis(folder)), settings, workers)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """One cluster for the tests of a file. A test that stops a part must leave it running again."""
    with start_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running
