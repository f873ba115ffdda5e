"""The bot guide, followed from top to bottom, and the command's own page."""

import re
import sys
from pathlib import Path

import pytest
import typer

from cardhall.cli.app import app
from tests.support.guide import GUIDE, SERVER_SETTINGS, follow_guide
from tests.support.servers import ROOT, serve


@pytest.mark.slow
@pytest.mark.timeout(1500)
def test_the_guide_leads_from_nothing_to_a_rated_match_a_tournament_and_a_webhook(tmp_path):
    (tmp_path / "author").mkdir()
    with serve(tmp_path, **SERVER_SETTINGS) as server:
        follow_guide(server, tmp_path / "author", Path(sys.executable).parent)


def test_the_docs_name_every_command_and_no_option_that_is_not_there():
    page = (ROOT / "docs" / "command-line.md").read_text()
    commands = typer.main.get_command(app).commands
    options = {name for one in commands.values() for given in one.params for name in given.opts + given.secondary_opts}
    assert set(re.findall(r"`cardhall ([a-z]+)", page)) == set(commands)
    assert set(re.findall(r"--[a-z][\w-]*", page + GUIDE)) <= options | {"--help"}
