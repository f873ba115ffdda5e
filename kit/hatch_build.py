"""Puts the `cardhall` package, which lies outside this folder, into the kit's sdist and wheel."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IncludeLibrary(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # An sdist has its own copy. In the repository, the package is next to this folder.
        library = root / "cardhall" if (root / "PKG-INFO").exists() else root.parent / "cardhall"
        build_data["force_include"][str(library)] = "cardhall"
