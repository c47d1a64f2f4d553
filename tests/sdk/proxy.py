"""A proxy on the loopback address, through which a test changes what a client is answered."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from server import Server

PASSED_ON = ("Authorization", "Content-Type", "Idempotency-Key", "Kharman-User")


@dataclass
class Reply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)
    # The connection breaks after this many bytes of the body.
    cut_at: int | None = None
    # In place of a body: the lines of a stream that has no end.
    lines: Iterable[bytes] | None = None


def forward(server: Server, request: httpx.Request) -> Reply:
    response = server.http.send(request, stream=True)
    headers = {it: response.headers[it] for it in ["Content-Type"] if it in response.headers}
    if response.is_success and request.url.path == "/v1/players/me/stream":
        return Reply(response.status_code, b"", headers, lines=lines_of(response))
    return Reply(response.status_code, response.read(), headers)


def lines_of(response: httpx.Response) -> Iterator[bytes]:
    with closing(response), suppress(httpx.TransportError):
        yield from (f"{line}\n".encode() for line in response.iter_lines())


@contextmanager
def proxy(server: Server, answer: Callable[[httpx.Request], Reply | None]) -> Iterator[str]:
    """Yields the proxy's URL. Where `answer` gives nothing, the connection just closes."""

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            # A client may hang up at any time, and a traceback would mix with what it has printed.
            with suppress(ConnectionError):
                super().handle()

        def relay(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: self.headers[name] for name in PASSED_ON if name in self.headers}
            reply = answer(
                server.http.build_request(self.command, self.path, headers=headers, content=body)
            )
            self.close_connection = reply is None or reply.cut_at is not None
            if reply:
                self.send_response_only(reply.status)
                end = (
                    {"Connection": "close"} if reply.lines else {"Content-Length": len(reply.body)}
                )
                for name, value in (reply.headers | end).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.writelines(reply.lines or [reply.body[: reply.cut_at]])

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()
