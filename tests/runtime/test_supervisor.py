import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from runtime import supervisor
from tests.support.servers import ROOT, clean_environment, is_running, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="These need fork and prctl.")]


def test_a_child_that_hangs_is_replaced_and_one_that_works_is_not(tmp_path):
    def work():
        while True:
            (tmp_path / "alive").touch()
            time.sleep(0.01)

    child = supervisor.Child("tester", work, tmp_path / "alive")
    child.start()
    try:
        first = child.process
        for _ in range(10):
            touched = wait_for(lambda: child._last_touch())
            wait_for(lambda touched=touched: child._last_touch() != touched)
            for _ in range(20):  # 200 in all, which is far longer than a hang takes
                child.restart_if_needed()
        assert (child.process, child.status) == (first, None)
        os.kill(first.pid, signal.SIGSTOP)
        wait_for(lambda: child.restart_if_needed() or child.process is not first, what="a new process")
        assert first.exitcode == -signal.SIGKILL
    finally:
        supervisor.stop([child])


def test_a_child_that_keeps_dying_at_its_start_stops_the_launcher():
    child = supervisor.Child("tester", lambda: os._exit(3))
    child.start()
    with pytest.raises(SystemExit, match=r"The tester process keeps stopping \(status 3\)"):
        wait_for(child.restart_if_needed)


def test_a_pool_process_that_is_still_starting_ends_with_its_worker(tmp_path):
    """Celery's own guard comes too late for it, so a stop in that moment left it running."""
    code = """if True:
        import os, time
        from config.celery import app
        from config import worker

        def fork_and_stop(arguments):
            if pid := os.fork():
                print(pid, flush=True)
                input()
                os._exit(0)
            time.sleep(60)

        app.start = fork_and_stop
        worker.work("main")
    """
    env, pipe = clean_environment(CARDHALL_DATA=str(tmp_path)), subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], env=env, cwd=ROOT, stdin=pipe, stdout=pipe) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.stdin.write(b"\n")
    wait_for(lambda: not is_running(child), 20, "the pool process to end")
