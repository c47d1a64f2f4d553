"""Drives the generated clients, so that one set of tests serves all six.

A bridge reads a call as a line of JSON, makes it with the client's own operation and models, and
writes the decoded answer back as JSON. What a client cannot decode, or loses, then shows as a
difference from the server's own answer. On the way to the client, answers gain unknown fields.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import httpx
from proxy import Reply, forward, proxy
from server import Server
from shapes import answer_schema, declared, grown
from spec import OPENAPI, OPERATIONS, ROOT

Command = list[str | Path]

CLIENTS = OPENAPI / "clients"
EXAMPLES = OPENAPI / "examples"
BUILT = ROOT / "target/sdk"
NODE_TOOLS = OPENAPI / "node_modules/.bin"
BRIDGES = Path(__file__).parent / "bridges"
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]

TIME = re.compile(r'"(\d{4}-\d\d-\d\dT[^"]+)"')
LANGUAGES = ["typescript", "python", "java", "go", "rust", "csharp"]
DOTNET = shutil.which("dotnet", path=f"{BUILT}/tools/lib/dotnet:{os.environ['PATH']}") or "dotnet"


def program(language: str, name: Literal["Play", "Bridge"]) -> Command:
    """How to run a language's example or bridge, as `build` leaves it."""
    is_example = name == "Play"
    commands: dict[str, Command] = {
        "typescript": [
            NODE_TOOLS / "tsx",
            EXAMPLES / "play.ts" if is_example else BRIDGES / "bridge.ts",
        ],
        "python": [
            *["env", f"PYTHONPATH={CLIENTS / 'python'}", sys.executable],
            EXAMPLES / "bot.py" if is_example else BRIDGES / "bridge.py",
        ],
        "java": [*JAVA, "-cp", f"{CLIENTS}/java/lib/*:{BUILT}/java", name],
        "go": [BUILT / "go" / name.lower()],
        "rust": [BUILT / "rust/debug" / name.lower()],
        "csharp": [DOTNET, BUILT / f"csharp/bin/{name}/debug/{name}.dll"],
    }
    return commands[language]


class Client:
    bridge: subprocess.Popen[str]

    def __init__(self, server: Server) -> None:
        self.server = server
        # Each operation called, with every answer that it gave.
        self.answers: dict[str, list[Any]] = {}
        self._calling = ""
        self._relayed: list[tuple[httpx.Request, Any]] = []
        self.rename: Callable[[bytes], bytes] = bytes

    def relay(self, request: httpx.Request) -> Reply:
        reply = forward(self.server, request)
        answer = json.loads(reply.body or "null")
        self._relayed.append((request, answer))
        if answer:
            reply.body = json.dumps(grown(self._calling, answer), ensure_ascii=False).encode()
            reply.body = self.rename(reply.body)
        return reply

    def ask(self, name: str, token: str | None, body: Any = None, **params: Any) -> str:
        """What the client makes of the answer to a call, or nothing if it has failed."""
        operation, self._calling = OPERATIONS[name], name
        call = {
            "name": name,
            "tag": operation.definition["tags"][0],
            "method": operation.method,
            "path": operation.path,
            "path_params": operation.place(params, "path"),
            "query": operation.place(params, "query"),
            "header": operation.place(params, "header"),
            "token": token,
            "body": body,
        }
        assert self.bridge.stdin and self.bridge.stdout
        given = {key: value for key, value in call.items() if value is not None}
        print(json.dumps(given), file=self.bridge.stdin, flush=True)
        return self.bridge.stdout.readline()

    def call(self, name: str, token: str | None, body: Any = None, **params: Any) -> Any:
        """Makes a call, and checks that the client sent what it was given and lost no answer."""
        params["Idempotency-Key"] = str(uuid4())
        line = self.ask(name, token, body, **params)
        assert line, f"the client failed in {name}"

        sent, answer = self._relayed.pop()
        check_alike(sent, self.server.request(name, token, body, **params))
        answer, decoded = (declared(name, it) for it in (answer, json.loads(line)))
        assert decoded == answer or moments(decoded) == moments(answer)
        self.answers.setdefault(name, []).append(decoded)
        return decoded


def check_alike(sent: httpx.Request, meant: httpx.Request) -> None:
    """A client may add a parameter's default, and send `null` or `{}` for no body."""
    assert (sent.method, sent.url.path) == (meant.method, meant.url.path)
    assert set(meant.url.params.items()) <= set(sent.url.params.items())
    for header in ("Authorization", "Idempotency-Key"):
        assert sent.headers.get(header) == meant.headers.get(header)
    bodies = [moments(json.loads(it.content or "null") or {}) for it in (sent, meant)]
    assert bodies[0] == bodies[1]


def moments(value: Any) -> Any:
    """The value with its times parsed, since clients spell them in their own ways."""
    text = json.dumps(value)
    return json.loads(TIME.sub(lambda it: str(datetime.fromisoformat(it[1]).timestamp()), text))


@contextmanager
def connected(language: str, server: Server) -> Iterator[Client]:
    client = Client(server)
    command = program(language, "Bridge")
    pipe = subprocess.PIPE
    with (
        proxy(server, client.relay) as url,
        subprocess.Popen([*command, url], stdin=pipe, stdout=pipe, encoding="utf-8") as bridge,
    ):
        client.bridge = bridge
        yield client


def compile_answers(
    answers: dict[str, list[Any]], folder: Path
) -> subprocess.CompletedProcess[str]:
    """TypeScript decodes nothing, so its compiler judges the answers as literals of their types."""
    lines = [f'import type {{ components }} from "{CLIENTS / "typescript/kharman.js"}";']
    for name, values in answers.items():
        for value in filter(None, values):
            schema = answer_schema(name, value)["$ref"]
            kind = f'components["schemas"]["{schema.rpartition("/")[2]}"]'
            lines.append(f"({json.dumps(value)}) satisfies {kind};")
    source = folder / "answers.ts"
    source.write_text("\n".join(lines), encoding="utf-8")
    command = [str(NODE_TOOLS / "tsc"), "--strict", "--noEmit", "--skipLibCheck", source.name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
