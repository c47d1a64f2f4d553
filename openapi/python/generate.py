"""Generates the Python client into the folder that it is given, for `generate` and for the kit."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE, OUTPUT = Path(__file__).parent, Path(sys.argv[1])

command: list[str | Path] = [sys.executable, "-m", "openapi_python_client", "generate"]
command += ["--path", HERE / "../openapi.json", "--config", HERE / "../python.yaml"]
command += ["--custom-template-path", HERE / "templates", "--output-path", OUTPUT]
# A warning means that a schema or an operation was left out.
subprocess.run([*command, "--fail-on-warning"], check=True)
shutil.copy(HERE / "unknown.py", OUTPUT / "kharman_client")
