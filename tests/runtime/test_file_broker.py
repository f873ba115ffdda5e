import os
import threading

import pytest
from kombu import Connection

from runtime import file_broker


@pytest.mark.parametrize("pipes", [True, False])
def test_an_idle_worker_is_woken_by_a_message_and_polls_only_if_there_are_no_pipes(tmp_path, monkeypatch, pipes):
    def no_pipes(*_):
        raise OSError("Operation not supported")

    def connect():
        return Connection(transport=file_broker.Transport, transport_options={"data_folder_in": str(tmp_path)})

    def send():
        with connect() as sender:
            sender.SimpleQueue("work").put("hello")

    looks, look = [], file_broker.Channel._get
    monkeypatch.setattr(file_broker.Channel, "_get", lambda *args, **_: looks.append(1) or look(*args))
    if not pipes:
        monkeypatch.setattr(os, "mkfifo", no_pipes)
    with connect() as worker:
        threading.Timer(0.5, send).start()
        assert worker.SimpleQueue("work").get(timeout=600).payload == "hello"  # unwoken, the test would time out
    assert (len(looks) <= 3) == pipes
