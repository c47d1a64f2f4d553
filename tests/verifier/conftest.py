"""Real exports from a real server, and a way to run the verifier on them."""

import copy
import importlib.util
import json
import os
import secrets
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KHARMAN = os.environ.get("KHARMAN_BIN", str(ROOT / "target/debug/kharman"))
BOT = {"kind": "bot", "level": "easy"}
OPEN = {"kind": "open"}


class Server:
    def __init__(self, url):
        self.url = url
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.ann, self.bo = (self.call("/v1/players", {"name": it})["token"] for it in "AB")

    def fetch(self, path, body=None, token=None):
        headers = {"Content-Type": "application/json"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        data = None if body is None else json.dumps(body).encode()
        with self.opener.open(
            urllib.request.Request(self.url + path, data, headers), None, 60
        ) as it:
            return it.read()

    def call(self, path, body=None, token=None):
        return json.loads(self.fetch(path, body, token))

    def create(self, game, seats, **terms):
        return self.call("/v1/matches", {"game": game, "seats": seats, **terms}, self.ann)["id"]

    def command(self, match, verb, token, **body):
        return self.call(f"/v1/matches/{match}/{verb}", body, token)

    def export(self, match):
        """Waits for the end of the match, which is where its stream ends."""
        self.fetch(f"/v1/matches/{match}/stream")
        return self.call(f"/v1/matches/{match}/export")

    def play_with_entropy(self):
        """Seat 0's first entropy is withdrawn, and the seat's next player gives none."""
        match = self.create("orchard", [OPEN, BOT, OPEN])
        self.command(match, "join", self.bo, entropy=secrets.token_hex(32))
        self.command(match, "leave", self.bo)
        self.command(match, "join", self.ann)
        self.command(match, "join", self.bo, entropy=secrets.token_hex(32))
        self.command(match, "resign", self.ann)
        self.command(match, "resign", self.bo)
        return match


def serve(tmp_path_factory):
    database = f"sqlite://{tmp_path_factory.mktemp('server')}/kharman.db"
    flags = ["--listen", "127.0.0.1:0", "--rate-limit", "0", "--log", "warn"]
    command = [KHARMAN, *flags, "--database-url", database]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process.stdout.readline().split()[-1])
        finally:
            process.terminate()


server = pytest.fixture(serve, scope="session", name="server")
# For tests that must know every match on it.
own_server = pytest.fixture(serve, scope="module", name="own_server")


@pytest.fixture(scope="session")
def key(server):
    return server.call("/v1/keys")["items"][0]["key"]


@pytest.fixture(scope="session")
def exports(server):
    """One export of each edition that the server has, and of each way to come by a deal."""
    matches = {}
    for game in server.call("/v1/games")["items"]:
        for version in game["rules_versions"]:
            name = game["id"] if version == 1 else f"{game['id']}.v{version}"
            matches[name] = server.create(game["id"], [BOT, BOT], rules_version=version)
    matches["shuffled"] = server.create("orchard", [BOT] * 4, options={"score_order": "shuffled"})
    matches["seeded"] = server.create("orchard", [BOT, BOT], seed="07" * 32, visibility="public")
    matches["entropy"] = server.play_with_entropy()
    matches["unstarted"] = server.create("villagers", [OPEN, OPEN])
    server.command(matches["unstarted"], "abort", server.ann)
    exports = {name: server.export(match) for name, match in matches.items()}
    fork = server.command(matches["orchard"], "forks", server.ann, at=9, seats=[BOT, BOT])
    return exports | {"fork": server.export(fork["id"])}


@pytest.fixture
def export(exports):
    """An export that the test may change."""
    return copy.deepcopy(exports["orchard"])


@pytest.fixture(scope="session")
def verifier():
    spec = importlib.util.spec_from_file_location("verify", ROOT / "docs/verify.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def verify(verifier, tmp_path, monkeypatch, capsys):
    """Runs the script's `main` on a file, and returns its exit status and all that it said.

    Unless the file needs the rules to be judged, `kharman verify` must give the same status.
    """

    def run(content, *flags, agreed=True):
        file = tmp_path / "export.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        monkeypatch.setattr(sys, "argv", ["verify.py", str(file), *flags])
        status = verifier.main()
        theirs = subprocess.run([KHARMAN, "verify", file, *flags], capture_output=True, text=True)
        assert (theirs.returncode == status) == agreed, theirs
        return status, "".join(capsys.readouterr())

    return run
