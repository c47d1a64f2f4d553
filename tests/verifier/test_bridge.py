"""The manual's page on apps, and its bridge, through a `kill -9` of each side."""

import json
import os
import queue
import random
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import httpx
import pytest
from conftest import KHARMAN, ROOT

OPERATOR = "the-token-of-the-operator-of-the-tests"
GAMES = ["orchard", "seasons_of_rice", "villagers", "keyflower"]


@pytest.fixture
def ports():
    """Two ports that stay bound, so that nobody else is given them. A program can still listen."""
    with socket.socket() as one, socket.socket() as other:
        for holder in (one, other):
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", 0))
        yield one.getsockname()[1], other.getsockname()[1]


class Program:
    def __init__(self, command, settings):
        self.command, self.settings, self.process = command, os.environ | settings, None
        self.settings["no_proxy"] = "*"
        self.restart()

    def restart(self):
        self.kill()
        self.process = subprocess.Popen(self.command, env=self.settings, stderr=subprocess.DEVNULL)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


def insist(request):
    deadline = time.monotonic() + 60
    while True:
        try:
            return request().raise_for_status()
        except httpx.HTTPError:
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture
def chat():
    """The messages that a pretend chat is sent, and its address."""
    messages = queue.Queue()

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            messages.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield messages, f"http://127.0.0.1:{listening.server_port}"
        listening.shutdown()


def follow_the_manual(settings):
    """Runs the page's commands, and gives the app's token and the webhook's secret."""
    page = (ROOT / "docs/apps.md").read_text()
    script = "".join(block.split("```")[0] for block in page.split("```sh\n")[1:])
    script += 'echo "$APP_TOKEN $WEBHOOK_SECRET"'
    settings = os.environ | settings | {"no_proxy": "*"}
    run = subprocess.run(["bash", "-euc", script], env=settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert '"type":"match.turn"' in run.stdout
    assert "Take" in run.stdout
    return run.stdout.splitlines()[-1].split()


def test_a_chats_users_play_every_game_through_a_crash_of_either_side(chat, ports, tmp_path):
    (messages, chat_url), dice = chat, random.Random(1)
    address, port = f"127.0.0.1:{ports[0]}", ports[1]
    flags = ["--listen", address, "--database-url", f"sqlite://{tmp_path}/kharman.db"]
    flags += ["--operator-token", OPERATOR, "--webhook-allow", "127.0.0.1", "--log", "warn"]
    bridge_url = f"http://127.0.0.1:{port}"
    with ExitStack() as stack, httpx.Client(trust_env=False, timeout=60) as http:
        server = Program([KHARMAN, *flags], {})
        stack.callback(server.kill)
        settings = {"URL": f"http://{address}", "OPERATOR": OPERATOR, "BRIDGE": bridge_url}
        insist(lambda: http.get(f"http://{address}/readyz"))
        settings["APP_TOKEN"], settings["WEBHOOK_SECRET"] = follow_the_manual(settings)
        settings |= {"CHAT_URL": chat_url, "PORT": str(port)}
        bridge = Program([sys.executable, ROOT / "docs/bridge.py"], settings)
        stack.callback(bridge.kill)

        def say(user, command, channel="#games"):
            line = {"user": user, "channel": channel, "command": command, "key": str(uuid4())}
            insist(lambda: http.post(f"{bridge_url}/chat", json=line))

        for game in GAMES:
            say("sara", f"play {game} omid", f"#{game}")
        ended, pressed = set(), 0
        while len(ended) < len(GAMES):
            message = messages.get(timeout=60)
            if "buttons" not in message:
                ended.add(message["to"])
                continue
            assert all(0 < len(label) <= 80 for label in message["buttons"])
            say(message["to"], dice.choice(list(message["buttons"].values())))
            pressed += 1
            if victim := {20: bridge, 60: server}.get(pressed):
                victim.restart()
        assert ended == {f"#{game}" for game in GAMES}

        forged = {"webhook-id": "1", "webhook-timestamp": str(int(time.time()))}
        forged["webhook-signature"] = "v1,AAAA"
        item = {"type": "match.finished", "data": {"label": "#forged", "seats": []}}
        with pytest.raises(httpx.HTTPError):
            http.post(f"{bridge_url}/kharman", json=item, headers=forged)
