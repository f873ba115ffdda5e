"""docker-compose.yml without an engine: each service's own command line and health check, as a local process."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import pytest
import redis
import yaml

from runtime.environment import NAMES
from runtime.roles import PROCESSES, ROLES
from tests.support.caddy import write_caddyfile
from tests.support.clients import Api, problem
from tests.support.postgres import Postgres, program
from tests.support.servers import ROOT, Process, clean_environment, free_port, wait_for

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(600)]

TOKEN = "only-for-this-test"


def compose(folder, *files, **variables):
    """The file as docker-compose reads it, without this checkout's .env."""
    (folder / "env").write_text("")
    named = [word for file in ("docker-compose.yml", *files) for word in ("--file", file)]
    command = [program("docker-compose"), "--env-file", folder / "env", *named, "config"]
    env = {"PATH": os.environ["PATH"], **variables}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return yaml.safe_load(done.stdout)


def mounts(service):
    """Its volumes, by where it sees them."""
    return {volume.split(":")[1]: volume.split(":")[0] for volume in service.get("volumes", [])}


class Host:
    """Stands in for the engine. It changes only where things are: names, ports and paths."""

    def __init__(self, stack, folder, services):
        self.stack, self.folder, self.services, self.running = stack, folder, services, {}
        self.ports = {port: str(free_port()) for port in ("6379", "8000", "8080", "8081")}
        # Outside the test's folder, where PostgreSQL's user can read it.
        deploy = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        deploy.chmod(0o755)
        shutil.copy(ROOT / "deploy/pg_hba.conf", deploy)
        (folder / "passwords").mkdir()
        self.paths = {"/deploy": deploy, "/passwords": folder / "passwords", "/etc/caddy": folder}
        user, options = services["postgres"]["environment"]["POSTGRES_USER"], services["postgres"]["command"][1:]
        self.postgres = stack.enter_context(Postgres(folder, user, [self.here(word, "postgres") for word in options]))
        with psycopg.connect(self.postgres.url, host=self.postgres.folder, autocommit=True) as db:
            db.execute(f"CREATE DATABASE {user}")  # as the image does
        self.ports["5432"], self.paths["/var/run/postgresql"] = str(self.postgres.port), self.postgres.folder
        (deploy / "passwords.sh").write_text(self.here((ROOT / "deploy/passwords.sh").read_text(), "passwords"))
        write_caddyfile(folder, self.ports["8000"], self.ports["8081"])

    def here(self, text, name):
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: self.ports[port[0]], text)
        text = re.sub(r"(?<=[@/])(postgres|redis|proxy)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(rf"(?<!\w)({'|'.join(self.paths)})", lambda path: str(self.paths[path[0]]), text)
        return text.replace("/tmp/alive", f"{self.folder}/{name}.alive").replace("$$", "$")

    def environment(self, name):
        programs = [Path(sys.executable).parent, Path(program("pg_isready")).parent, os.environ["PATH"]]
        image = {"PATH": ":".join(map(str, programs)), "no_proxy": "*"}
        image["CARDHALL_DATA"] = str(self.folder / mounts(self.services[name]).get("/data", "none"))
        image |= dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder))
        given = self.services[name].get("environment", {})
        return clean_environment(**image, **{key: self.here(value, name) for key, value in given.items()})

    def healthy(self, name):
        if name in self.running:
            assert self.running[name].popen.poll() is None, self.running[name].output
        how, *words = (self.here(word, name) for word in self.services[name]["healthcheck"]["test"])
        command = ["sh", "-c", *words] if how == "CMD-SHELL" else words
        return subprocess.run(command, env=self.environment(name), capture_output=True).returncode == 0

    def up(self, name):
        if name in self.running or name == "postgres":
            return
        for other, until in self.services[name].get("depends_on", {}).items():
            self.up(other)
            if until["condition"] == "service_healthy":
                wait_for(lambda other=other: self.healthy(other), 120, f"{other} to be healthy")
            else:
                assert self.running[other].popen.wait(180) == 0, self.running[other].output
        command = [self.here(word, name) for word in self.services[name]["command"]]
        command += ["--bind", "127.0.0.1"] if name == "redis" else []
        if "healthcheck" in self.services[name]:
            (self.folder / f"{name}.alive").unlink(missing_ok=True)
            assert not self.healthy(name), f"The health check of {name} passes before it has started."
        process = Process(command, self.environment(name), self.folder / f"{name}.log", self.folder)
        self.running[name] = self.stack.enter_context(process)

    def up_all(self):
        for name in self.services:
            self.up(name)
        for name in self.services.keys() - {"setup", "passwords"}:
            wait_for(lambda name=name: self.healthy(name), 120, f"{name} to be healthy")

    def stop(self, name):
        process = self.running.pop(name)
        process.popen.terminate()
        process.popen.wait(30)


def test_only_the_proxy_is_published_and_every_service_is_checked(tmp_path):
    file = compose(tmp_path)
    services = file["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert "127.0.0.1" in str(services["proxy"]["ports"])
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["passwords", "setup"]
    assert file["networks"]["private"]["internal"]
    assert {name for name, service in services.items() if "public" in service["networks"]} == {"proxy", "webhooks"}
    with_a_way_out = {name for name, service in services.items() if set(service["networks"]) != {"private"}}
    assert with_a_way_out == {"proxy", "webhooks", "web"}  # web calls the OpenID Connect provider
    not_for_compose = {"CARDHALL_DATA", "CARDHALL_CACHE", "CARDHALL_DATABASE_POOL", "CARDHALL_DEBUG"}
    assert NAMES - {name.removesuffix("_FILE") for name in services["web"]["environment"]} == not_for_compose
    for name in ("hosted", "bulk-hosted"):
        assert not re.search("SECRET|TOKEN|EMAIL", " ".join(services[name]["environment"]))
        assert mounts(services[name])["/data"] != mounts(services["web"])["/data"]
    low_priority = {name.replace("_", "-") for name, role in ROLES.items() if role.nice}
    assert {name for name, service in services.items() if service.get("cpu_shares", 1024) < 1024} == low_priority
    workers = [service["command"][3] for service in services.values() if "config.worker" in service["command"]]
    assert sorted(workers) == sorted(PROCESSES)
    assert re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]


def test_the_services_give_the_first_run_and_then_serve_over_tls(tmp_path):
    program("caddy"), program("redis-server"), program("wget")
    with ExitStack() as stack:
        host = Host(stack, tmp_path, compose(tmp_path)["services"])
        host.up_all()

        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(host.postgres.url)
        with pytest.raises(redis.AuthenticationError):
            redis.Redis("127.0.0.1", int(host.ports["6379"])).ping()

        said = host.running["setup"].output
        assert "Cardhall is at http://127.0.0.1:" in said
        password = re.search(r"Admin password: (\S+)", said)[1]
        api = Api(f"http://127.0.0.1:{host.ports['8080']}")
        key = api.ok("POST", "/keys", {"name": "admin", "password": password})["key"]
        admin = Api(api.url, "admin", key)
        match = admin.new_match("me", "house:eager", options={"max_moves": 40}, seed="01" * 32)
        with admin.stream("GET", f"/matches/{match['id']}/stream") as stream:  # the proxy doesn't hold events back
            assert "event: match" in stream.iter_lines()
        assert admin.play_out(match)["status"] == "finished"
        wait_for(lambda: api.all("/ratings", game="uno-flip"), 180, "the league's first ratings")

        hurried = admin.new_match("me", "house:eager", clock={"move_seconds": 3, "bank_seconds": 0}, seed="01" * 32)
        host.stop("proxy")
        direct = Api(f"http://127.0.0.1:{host.ports['8000']}", "admin", key)
        assert direct.match(hurried, after=hurried["seq"], wait=5)["seq"] == hurried["seq"]  # no clock moved for it
        assert "The proxy has not answered" in httpx.get(f"{direct.url}/readyz", trust_env=False).text
        host.up_all()

        host.stop("web")
        away = api.get("/games")
        problem(away, 503, "busy")
        assert away.headers["Retry-After"]
        assert "/games" not in host.running["proxy"].output

        host.stop("proxy")
        del host.running["setup"], host.running["passwords"]
        url = f"https://localhost:{host.ports['8080']}"
        variables = {"CARDHALL_URL": f"{url}/", "CARDHALL_METRICS_TOKEN": TOKEN, "CARDHALL_LOG_LEVEL": "info"}
        file = compose(tmp_path, "deploy/tls.yml", **variables)
        assert file["networks"]["public"]["enable_ipv6"]
        host.services = file["services"]
        host.up_all()

        assert host.running["setup"].output == f"Cardhall is at {url}/\n"
        browser = stack.enter_context(httpx.Client(base_url=url, verify=False, trust_env=False, timeout=60))
        form = wait_for(lambda: try_get(browser, "/admin/login/"), what="TLS")
        assert form.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
        fields = {"username": "admin", "password": password, "csrfmiddlewaretoken": form.cookies["csrftoken"]}
        logged_in = browser.post("/admin/login/", data=fields, headers={"Origin": url})
        assert logged_in.status_code == 302
        assert all("Secure" in cookie for cookie in logged_in.headers.get_list("set-cookie"))
        inside = f"http://127.0.0.1:{host.ports['8000']}/metrics"
        scraped = httpx.get(inside, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=60)
        assert "cardhall_database_up 1" in scraped.text
        lines = [json.loads(line) for line in host.running["web"].output.splitlines()]
        assert logged_in.headers["X-Request-ID"] in [line.get("request_id") for line in lines]


def try_get(client, path):
    try:
        return client.get(path)
    except httpx.ConnectError:
        return None
