"""Prints each of our dependencies at the lowest version that pyproject.toml allows, for `make test-lowest`."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirement in [*project["dependencies"], *project["optional-dependencies"]["pettingzoo"]]:
    print(re.sub(r">=([\d.]+)(,<[\d.]+)?", r"==\1", requirement))
