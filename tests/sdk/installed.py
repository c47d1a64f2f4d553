"""The kits as a user has them: installed by the README's commands, outside this checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clients import NODE_TOOLS
from server import Server
from spec import OPENAPI, ROOT

DRIVERS = Path(__file__).parent / "drivers"
ME, BOT = {"kind": "me"}, {"kind": "bot", "level": "easy"}


def install(home: Path) -> None:
    assert not home.is_relative_to(ROOT)
    shutil.copytree(DRIVERS, home, dirs_exist_ok=True)
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "openapi", "LIC*"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        (home / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, home / "checkout" / name)
    with ThreadPoolExecutor() as pool:
        for job in [pool.submit(it, home) for it in (install_python, install_typescript)]:
            job.result()


def follow_the_readme(home: Path, program: str, path: Path) -> None:
    """Runs its command for a kit, with no programs but those in `path`."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    [command] = re.findall(rf"(?m)^\$ ({program} .*openapi/kits/.*)", readme)
    env = os.environ | {"PATH": str(path), "PIP_COMPILE": "0", "npm_config_prefer_offline": "true"}
    subprocess.run(command, shell=True, cwd=home / "checkout", env=env, check=True)


def install_python(home: Path) -> None:
    # Lending it this pip is quicker than installing another.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "venv"], check=True)
    pip = home / "venv/bin/pip"
    pip.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m pip --python "{home}/venv" "$@"\n')
    pip.chmod(0o755)
    follow_the_readme(home, "pip", pip.parent)


def install_typescript(home: Path) -> None:
    (home / "bin").mkdir()
    for program in ("node", "npm", "sh"):
        (home / "bin" / program).symlink_to(str(shutil.which(program)))
    follow_the_readme(home, "npm", home / "bin")
    [package] = home.glob("checkout/kharman-*.tgz")
    (home / "package.json").write_text('{"private": true, "type": "module"}')
    quietly = ["--silent", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(["npm", "install", *quietly, package], cwd=home, check=True)

    page = (ROOT / "docs/kits.md").read_text(encoding="utf-8")
    (home / "guide.ts").write_text("".join(re.findall(r"(?ms)^```ts\n(.*?)^```", page)))
    flags = ["--strict", "--lib", "es2023", "--module", "nodenext", "--types", "node"]
    flags += ["--typeRoots", str(OPENAPI / "node_modules/@types")]
    subprocess.run([NODE_TOOLS / "tsc", *flags, "driver.ts", "guide.ts"], cwd=home, check=True)


class Running:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def line(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline()

    def says(self) -> Any:
        return json.loads(self.line())

    def rest(self) -> list[Any]:
        assert self.process.stdin
        self.process.stdin.close()
        said = [json.loads(line) for line in iter(self.line, "")]
        assert self.process.wait() == 0
        return said


@contextmanager
def running(*command: str, **environment: str) -> Iterator[Running]:
    """A program that is killed at the end, or if it hangs, so that a test fails instead."""
    pipe, env = subprocess.PIPE, os.environ | environment
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env) as process:
        timer = threading.Timer(180, process.kill)
        timer.start()
        try:
            yield Running(process)
        finally:
            timer.cancel()
            process.kill()


@dataclass
class Kit:
    """A program in `drivers`, which does one thing with its kit and prints lines of JSON."""

    driver: list[str]

    @staticmethod
    def named(name: str, home: Path) -> "Kit":
        python = str(home / "venv/bin/python")
        drivers = {
            "python": [python, str(home / "driver.py")],
            "asyncio": [python, str(home / "async_driver.py")],
            "typescript": ["node", str(home / "driver.js")],
        }
        return Kit(drivers[name])

    def start(
        self, command: str, url: str, token: str, argument: str = "", **settings: Any
    ) -> AbstractContextManager[Running]:
        return running(*self.driver, command, url, token, json.dumps(settings), argument)

    def run(self, command: str, url: str, token: str, argument: str = "", **settings: Any) -> Any:
        with self.start(command, url, token, argument, **settings) as program:
            return program.rest()


def create(server: Server, token: str, *seats: Any, game: str = "orchard", **terms: Any) -> str:
    return str(server.call("create_match", token, {"game": game, "seats": seats} | terms)["id"])


def eventually(find: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
