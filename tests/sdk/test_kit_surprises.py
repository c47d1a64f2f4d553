"""The installed kits meet a newer server, a restored one, and a wrong address."""

import json
import shutil
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from socketserver import BaseRequestHandler, TCPServer

import httpx
import pytest
from installed import BOT, ME, Kit, create, eventually
from proxy import Reply, forward, proxy
from server import Server, serving
from shapes import NEWER, grown, newer
from spec import ROOT


@contextmanager
def next_release(server: Server) -> Iterator[str]:
    def rename(request: httpx.Request) -> Reply:
        body = request.content.replace(b'"chess', b'"keyflower')
        request.headers.pop("Content-Length", None)
        known = httpx.Request(request.method, request.url, headers=request.headers, content=body)
        reply = forward(server, known)
        return replace(reply, body=newer(reply.body), lines=reply.lines and map(newer, reply.lines))

    with proxy(server, rename) as url:
        yield url


def test_it_plays_and_exports_what_is_newer_than_itself(kit: Kit, server: Server) -> None:
    guest, host = server.call("create_player", None, {"name": "Roya"}), server.register("Omid")
    token, invited = guest["token"], {"kind": "invited", "player": guest["id"]}
    matches = [create(server, host, invited, BOT, game=it) for it in ("keyflower", "orchard")]
    with next_release(server) as url:
        assert sorted(kit.run("accept", url, token)) == sorted([it, "finished"] for it in matches)
        lines = httpx.get(f"{url}/v1/exports").text
        assert '"chess.pass"' in lines and '"exhausted"' in lines
        assert kit.run("copy", url, token) == [[json.loads(it) for it in lines.splitlines()]]


def test_in_python_only_what_is_unknown_says_so(home: Path, server: Server) -> None:
    kit, token = Kit.named("python", home), server.register("Roya")
    match = create(server, token, ME, BOT)
    kit.run("play", server.url, token, match)
    create(server, token, ME, BOT, game="keyflower")
    assert kit.run("unknowns", server.url, token, match) == [[]]
    with next_release(server) as url:
        [unknown] = kit.run("unknowns", url, token, match)
    assert {it.partition(".")[0] if "chess" in it else it for it in unknown} == set(NEWER.values())
    assert any(it.startswith("chess.") for it in unknown)


@pytest.mark.parametrize("kit", ["python"], indirect=True)
def test_it_loses_nothing_of_an_old_export_or_of_new_fields(kit: Kit, server: Server) -> None:
    lines = (ROOT / "tests/fixtures/v2/exports.ndjson").read_bytes().splitlines()
    exports = [json.loads(line) for line in lines]
    exports += [grown("export_match", export) for export in exports]
    body = "".join(f"{json.dumps(it)}\n" for it in exports).encode()
    answers = iter([Reply(200, body), Reply(200, b"")])
    with proxy(server, lambda _: next(answers)) as url:
        assert kit.run("copy", url, "") == [exports]


def test_a_redirect_is_an_error_that_names_the_new_address(
    kit: Kit, server: Server, capfd: pytest.CaptureFixture[str]
) -> None:
    token = server.register("Roya")

    def moved(request: httpx.Request) -> Reply:
        return Reply(301, b"", {"Location": str(request.url)})

    with proxy(server, moved) as url:
        for command, path in [("exports", "exports"), ("seek", "seeks")]:
            assert kit.run(command, url, token, "orchard") == [[301, "redirected"]]
            assert f"another address: {server.url}/v1/{path}" in capfd.readouterr().err


def test_a_wrong_certificate_is_an_error_at_once(kit: Kit, tmp_path: Path) -> None:
    pem, calls = tmp_path / "self-signed.pem", []
    key = ["-newkey", "ed25519", "-noenc", "-keyout", str(pem), "-out", str(pem)]
    subprocess.run(["openssl", "req", "-x509", "-subj", "/CN=127.0.0.1", *key], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)

    class Greeter(BaseRequestHandler):
        def handle(self) -> None:
            calls.append(self.client_address)
            with suppress(OSError):
                tls.wrap_socket(self.request, server_side=True).close()

    with TCPServer(("127.0.0.1", 0), Greeter) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.05], daemon=True).start()
        url = f"https://127.0.0.1:{listener.server_address[1]}"
        command = [*kit.driver, "exports", url, "", "{}", ""]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        listener.shutdown()
    assert ended.returncode != 0 and "self-signed certificate" in ended.stderr
    assert len(calls) == 1


def test_after_a_restore_it_learns_what_became_of_its_matches(kit: Kit, tmp_path: Path) -> None:
    original, restored = tmp_path / "original", tmp_path / "restored"
    original.mkdir()
    with serving(original) as server:
        guest, host = server.call("create_player", None, {"name": "Roya"}), server.register("Omid")
        token, invited = guest["token"], {"kind": "invited", "player": guest["id"]}
        ending = [create(server, host, ME, invited) for _ in range(2)]
    shutil.copytree(original, restored)

    def has_joined(*matches: str) -> bool:
        return all(server.call("get_match", None, id=it)["status"] == "playing" for it in matches)

    with ExitStack() as first, ExitStack() as programs:
        server = first.enter_context(serving(original, server.port))
        lost = create(server, host, ME, invited, game="keyflower")
        feed, accepting, playing = [
            programs.enter_context(kit.start(command, server.url, token, argument))
            for command, argument in [("changes", ""), ("accept", "keyflower"), ("play", lost)]
        ]
        assert {feed.says()[0] for _ in range(3)} <= {*ending, lost}
        eventually(lambda: has_joined(*ending, lost))
        first.close()
        # On another port, so that the matches end while they are away.
        with serving(restored) as elsewhere:
            for match in ending:
                elsewhere.call("abort_match", host, id=match)
        with serving(restored, server.port):
            ends = sorted([match, "aborted"] for match in ending)
            assert sorted(accepting.rest()) == ends
            assert playing.rest() == [[404, "not_found"]]
            said = (it for it in iter(feed.says, None) if it[1] == "aborted")
            assert sorted([next(said), next(said)]) == ends


def test_it_makes_again_the_moves_that_a_restore_has_undone(kit: Kit, tmp_path: Path) -> None:
    original, restored = tmp_path / "original", tmp_path / "restored"
    original.mkdir()
    with serving(original) as server:
        token, rival = server.register("Roya"), server.register("Omid")
        match = create(server, token, ME, {"kind": "open"})
        assert server.call("join_match", rival, id=match)["to_move"] == [0]
    shutil.copytree(original, restored)

    with kit.start("play", server.url, token, match):
        for folder in (original, restored):
            with serving(folder, server.port) as node:
                eventually(lambda: node.call("get_match", None, id=match)["to_move"] == [1])
