"""Generates `kharman_client` from the repository's document as the wheel is built."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GenerateClient(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        openapi = Path(self.root).parents[1]
        self._stage = TemporaryDirectory()
        client = Path(self._stage.name, "client")
        subprocess.run([sys.executable, openapi / "python/generate.py", client], check=True)
        build_data["force_include"][str(client / "kharman_client")] = "kharman_client"
        for licence in openapi.parent.glob("LICENSE-*"):
            build_data["extra_metadata"][str(licence)] = licence.name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._stage.cleanup()
