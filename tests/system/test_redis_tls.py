"""With rediss://, every client checks the certificate before it sends the password."""

import subprocess
import sys

import pytest

from tests.support.postgres import program
from tests.support.servers import ROOT, Process, Server, clean_environment, copy_migrated_sqlite, free_port, wait_for

pytestmark = pytest.mark.deployment

CONNECT = """
import django
from config.celery import app
django.setup()
from common import redis

for connect in (app.connection_for_read, app.connection_for_write):
    try:
        print("connected" if connect().ensure_connection(max_retries=0).default_channel else "")
    except Exception as error:
        print(error)
print("connected" if redis.attempt(lambda store: store.ping()) else "refused")
"""


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """Its port and its certificate, which is for `localhost` and signed by itself."""
    folder, port = tmp_path_factory.mktemp("rediss"), free_port()
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    names = ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *request, *names], check=True, capture_output=True)
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    plain = ["--bind", "127.0.0.1", "--port", 0, "--save", "", "--dir", folder, "--requirepass", "p@ss/word"]
    with Process([program("redis-server"), *plain, *tls], None, folder / "redis.log") as process:
        wait_for(lambda: "Ready to accept" in process.output, what="Redis")
        yield port, certificate


def address(host, port, options):
    return f"rediss://:p%40ss%2Fword@{host}:{port}/0?{options}"


@pytest.mark.parametrize(
    ("host", "options", "connects"),
    [
        ("localhost", "", False),
        ("127.0.0.1", "ssl_ca_certs={}", False),
        ("localhost", "ssl_ca_certs={}&ssl_cert_reqs=CERT_REQUIRED", True),
        ("127.0.0.1", "ssl_cert_reqs=none", True),
    ],
)
def test_a_certificate_must_be_trusted_and_for_that_host(redis, tmp_path, host, options, connects):
    url = address(host, redis[0], options.format(redis[1]))
    env = clean_environment(CARDHALL_DATA=str(tmp_path), REDIS_URL=url)
    done = subprocess.run([sys.executable, "-c", CONNECT], env=env, cwd=ROOT, capture_output=True, text=True)
    *celery, ours = done.stdout.splitlines()
    assert ours == ("connected" if connects else "refused")
    assert ["connected" if connects else "CERTIFICATE_VERIFY_FAILED"] * 2 == [
        "CERTIFICATE_VERIFY_FAILED" if "CERTIFICATE_VERIFY_FAILED" in line else line for line in celery
    ]


def test_a_whole_server_runs_on_it(redis, tmp_path):
    url = address("localhost", redis[0], f"ssl_ca_certs={redis[1]}")
    copy_migrated_sqlite(tmp_path / "data")
    with Server(tmp_path, {"CARDHALL_DATA": str(tmp_path / "data"), "REDIS_URL": url}) as server:
        ada = server.person()
        match = ada.play_out(ada.new_match("me", "house:searcher", options={"max_moves": 6}, seed="01" * 32))
        assert match["status"] == "finished"
