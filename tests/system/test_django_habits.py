"""`manage.py runserver` and a plain `celery -A config worker` work too."""

import sys

import pytest

from tests.support.clients import Api
from tests.support.servers import Process, answers, backing_services, clean_environment, free_port, manage, wait_for

pytestmark = pytest.mark.slow


def test_runserver_and_a_plain_worker_play_a_match(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with backing_services(tmp_path) as services:
        env = clean_environment(**services)
        manage(env, "migrate", "--verbosity", "0")
        runserver = [sys.executable, "manage.py", "runserver", "--noreload", port]
        worker = [sys.executable, "-m", "celery", "-A", "config", "worker", "--concurrency", "1"]
        with Process(runserver, env, tmp_path / "web.log"), Process(worker, env, tmp_path / "worker.log"):
            wait_for(lambda: answers(f"{url}/healthz"))
            ada = Api(url).sign_up("ada")
            match = ada.play_out(ada.new_match("me", "house:searcher", options={"max_moves": 10}, seed="01" * 32))
            assert match["result"]["ending"] == "move_limit"
            assert ada.get(f"/matches/{match['id']}/stream").text.count("event: entry") == 11
