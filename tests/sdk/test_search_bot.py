"""The manual's searching bot beats `medium`, and plays with and without a server."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from server import BINARY, Server
from spec import ROOT

BOT = [sys.executable, str(ROOT / "docs/search_bot.py")]
PATH = f"{Path(BINARY).resolve().parent}{os.pathsep}{os.environ['PATH']}"


def run(*command: str) -> Any:
    env = os.environ | {"PATH": PATH, "no_proxy": "127.0.0.1"}
    return json.loads(subprocess.check_output(command, env=env, timeout=240))


def test_it_wins_most_of_a_seeded_series() -> None:
    bots = f"exec:{shlex.join(BOT)} --playouts 20,medium"
    flags = ["--game", "orchard", "--matches", "8", "--seed", "0" * 64, "--json"]
    assert run(BINARY, "simulate", "--bots", bots, *flags)["bots"][0]["win_share"] > 0.6


def test_it_plays_a_match_on_a_server_to_its_end(server: Server) -> None:
    assert run(*BOT, "--playouts", "2", "--server", server.url)["reason"] == "completed"
