"""The real server, spoken to without any generated code."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from spec import OPERATIONS, ROOT

BINARY = os.environ.get("KHARMAN_BIN", str(ROOT / "target/debug/kharman"))
OPERATOR = "the-token-of-the-operator-of-the-tests"


class Server:
    def __init__(self, url: str, http: httpx.Client) -> None:
        self.url = url
        self.http = http

    def send(self, name: str, token: str | None, body: Any = None, **params: Any) -> httpx.Response:
        return self.http.send(self.request(name, token, body, **params))

    def request(
        self, name: str, token: str | None, body: Any = None, **params: Any
    ) -> httpx.Request:
        operation = OPERATIONS[name]
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return self.http.build_request(
            operation.method,
            operation.path.format(**params),
            params=operation.place(params, "query"),
            headers=operation.place(params, "header") | bearer,
            json=body,
        )

    def call(self, name: str, token: str | None, body: Any = None, **params: Any) -> Any:
        response = self.send(name, token, body, **params)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def await_review(self, match: str) -> None:
        deadline = time.monotonic() + 60
        while self.send("get_review", None, id=match).status_code == 202:
            assert time.monotonic() < deadline, "the review was never made"
            time.sleep(0.1)

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def register(self, name: str) -> str:
        return str(self.call("create_player", None, {"name": name})["token"])


@contextmanager
def serving(folder: Path, port: int = 0) -> Iterator[Server]:
    """Serves the database in `folder`, and ends with SIGKILL."""
    command = [BINARY, "serve", f"--listen=127.0.0.1:{port}", "--rate-limit=0", "--log=warn"]
    command += ["--database-url", f"sqlite://{folder / 'kharman.db'}", "--operator-token", OPERATOR]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            url = process.stdout.readline().removeprefix("Kharman is serving on ").strip()
            assert url.startswith("http://127.0.0.1:"), "the server did not start"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                yield Server(url, http)
                # The end that closes first stays in TIME_WAIT. That keeps the port from being
                # given to another test before a restart.
                process.kill()
                process.wait()
        finally:
            process.kill()
