"""Schemathesis finds no 5xx and no answer that the document does not describe.

CI has a short run. `KHARMAN_FUZZ=N` adds the boundary cases, and makes N random ones an operation.
"""

import os
import subprocess
import sys
from pathlib import Path

from server import OPERATOR, Server
from spec import OPENAPI, OPERATIONS

HERE = Path(__file__).parent
SHORT = ["--phases=examples,fuzzing", "--max-examples=8"]


def test_generated_requests_get_the_documented_answers(server: Server, tmp_path: Path) -> None:
    token = server.register("Fuzzer")
    command = [sys.executable, "-m", "schemathesis.cli", f"--config-file={HERE}/schemathesis.toml"]
    command += ["run", str(OPENAPI / "openapi.json"), "--url", server.url]
    length = os.environ.get("KHARMAN_FUZZ")
    command += [f"--max-examples={length}"] if length else SHORT
    settings = {"KHARMAN_URL": server.url, "KHARMAN_TOKEN": token, "PYTHONHASHSEED": "0"}
    settings["ERASED_TOKEN"] = server.register("Spare")
    settings["OPERATOR_TOKEN"] = OPERATOR
    settings["APP_TOKEN"] = server.call("create_app", OPERATOR, {"name": "Fuzzer"})["token"]
    hooks = {"SCHEMATHESIS_HOOKS": "fuzz_hooks", "PYTHONPATH": str(HERE)}
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | settings | hooks, timeout=1800)
    assert run.returncode == 0

    answers = [line.split() for line in (tmp_path / "statuses.txt").read_text().splitlines()]
    served = {name for name, status in answers if int(status) < 400}
    assert served == set(OPERATIONS) - {"stream_changes", "stream_activity"}
    assert server.send("get_me", token).is_success, "the token must have lasted to the end"
