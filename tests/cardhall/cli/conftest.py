import io
import logging
import sys
from types import SimpleNamespace

import pytest

from cardhall.cli.app import run


@pytest.fixture
def cardhall(tmp_path, monkeypatch, capsys):
    """Run the command in this process, in an empty folder, with no saved keys."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(logging.getLogger("cardhall"), "handlers", [])
    monkeypatch.setenv("CARDHALL_CONFIG", str(tmp_path / "config"))
    for name in ("CARDHALL_SERVER", "CARDHALL_KEY", "CARDHALL_PASSWORD", "CARDHALL_WEBHOOK_SECRET"):
        monkeypatch.delenv(name, raising=False)

    def command(*arguments, stdin="", status=0):
        typed = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        with pytest.raises(SystemExit) as stop:
            run(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert stop.value.code == status, out + err
        return SimpleNamespace(out=out, err=err)

    return command
