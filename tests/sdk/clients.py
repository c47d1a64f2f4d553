"""Drives the generated clients, so that one set of tests serves all three.

A bridge reads a call as a line of JSON, makes it with the client's own operation and models, and
writes the decoded answer back as JSON. What a client cannot decode, or loses, then shows as a
difference from the server's own answer.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from server import Server
from spec import OPENAPI, OPERATIONS

CLIENTS = OPENAPI / "clients"
NODE_TOOLS = OPENAPI / "node_modules/.bin"
BRIDGES = Path(__file__).parent / "bridges"
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8"]

RUNNERS: dict[str, list[str | Path]] = {
    "typescript": [NODE_TOOLS / "tsx"],
    "python": [sys.executable],
    "java": [*JAVA, "-cp", CLIENTS / "java/lib/*"],
}
BRIDGE_FILES = {"typescript": "bridge.ts", "python": "bridge.py", "java": "Bridge.java"}


class Client:
    def __init__(self, server: Server, bridge: subprocess.Popen[str]) -> None:
        self.server = server
        self.bridge = bridge
        # Each operation called, with every answer that it gave.
        self.answers: dict[str, list[Any]] = {}

    def once(self, name: str, token: str | None, body: Any = None, **params: Any) -> Any:
        """Makes a call through the client alone."""
        operation = OPERATIONS[name]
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
        line = self.bridge.stdout.readline()
        assert line, f"the client failed in {name}"
        answer = json.loads(line)
        self.answers.setdefault(name, []).append(answer)
        return answer

    def call(self, name: str, token: str | None, body: Any = None, **params: Any) -> Any:
        """Makes a call and repeats it by hand; a command's key proves that the bodies agree."""
        params["Idempotency-Key"] = str(uuid4())
        answer = self.once(name, token, body, **params)
        assert moments(answer) == moments(self.server.send(name, token, body, **params).json())
        return answer


def moments(value: Any) -> Any:
    """The value with its times parsed, since clients spell them in their own ways."""
    match value:
        case dict():
            return {key: moments(field) for key, field in value.items()}
        case list():
            return [moments(item) for item in value]
        case str() if re.match(r"\d{4}-\d\d-\d\dT", value):
            return datetime.fromisoformat(value)
    return value


@contextmanager
def connected(language: str, server: Server) -> Iterator[Client]:
    command = [*RUNNERS[language], BRIDGES / BRIDGE_FILES[language], server.url]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as bridge:
        yield Client(server, bridge)


def compile_answers(
    answers: dict[str, list[Any]], folder: Path
) -> subprocess.CompletedProcess[str]:
    """TypeScript decodes nothing, so its compiler judges the answers as literals of their types."""
    lines = [f'import type {{ components }} from "{CLIENTS / "typescript/kharman.js"}";']
    for name, values in answers.items():
        for value in filter(None, values):
            responses = OPERATIONS[name].definition["responses"]
            status = str(value["status"]) if "code" in value else min(responses)
            schema = next(iter(responses[status]["content"].values()))["schema"]["$ref"]
            kind = f'components["schemas"]["{schema.rpartition("/")[2]}"]'
            lines.append(f"({json.dumps(value)}) satisfies {kind};")
    source = folder / "answers.ts"
    source.write_text("\n".join(lines), encoding="utf-8")
    command = [str(NODE_TOOLS / "tsc"), "--strict", "--noEmit", "--skipLibCheck", source.name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
