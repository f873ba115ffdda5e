"""The kit's distribution keeps in step with the library. tests/system/test_install_kit.py installs it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support.servers import ROOT

KIT, WHOLE = (tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT / "kit", ROOT))
# The guest runs inside the sandbox, on its own Python.
SOURCES = [file for file in (ROOT / "cardhall").rglob("*.py") if "guest" not in file.parts]


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported(files):
    found = set()
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add(node.module.partition(".")[0])
    return found - {"cardhall", *sys.stdlib_module_names}


def test_it_depends_on_what_the_library_imports_and_nothing_else():
    extra = {"numpy", "gymnasium", "pettingzoo", "mcp", "pytest"}  # for the extras, and for testing a new game
    distributions = packages_distributions()
    needed = {name_of(distributions[module][0]) for module in imported(SOURCES) - extra}
    assert set(map(name_of, KIT["dependencies"])) == needed | {"componentize-py"}  # which is run as a program


def test_it_has_the_version_licence_and_requirements_of_the_whole():
    for field in ("version", "license", "requires-python", "scripts"):
        assert KIT[field] == WHOLE[field]
    assert {requirement.partition(";")[0] for requirement in KIT["dependencies"]} <= set(WHOLE["dependencies"])
    extras = {name: needs for name, needs in WHOLE["optional-dependencies"].items() if name != "dev"}
    assert KIT["optional-dependencies"] == extras
    assert (ROOT / "kit/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
