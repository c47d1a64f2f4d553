"""The installed kits play, and carry on through what networks and servers do to them."""

import json
import re
import shlex
import signal
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import httpx
import pytest
from flaky import BUSY, FAULTS, flaky_proxy
from installed import Running, install, running
from proxy import Reply, forward, proxy
from server import BINARY, Server, serving
from spec import ROOT

ME, BOT = {"kind": "me"}, {"kind": "bot", "level": "easy"}


@dataclass
class Kit:
    driver: list[str]

    def start(
        self, command: str, url: str, token: str, argument: str = "", patience: float = 120
    ) -> AbstractContextManager[Running]:
        return running(*self.driver, command, url, token, str(patience), argument)

    def run(
        self, command: str, url: str, token: str, argument: str = "", patience: float = 120
    ) -> Any:
        with self.start(command, url, token, argument, patience) as program:
            return program.rest()


@pytest.fixture(scope="module")
def drivers(tmp_path_factory: pytest.TempPathFactory) -> dict[str, list[str]]:
    return install(tmp_path_factory.mktemp("kits"))


@pytest.fixture(params=["python", "typescript"])
def kit(request: pytest.FixtureRequest, drivers: dict[str, list[str]]) -> Kit:
    return Kit(drivers[request.param])


def create(server: Server, token: str, *seats: Any, game: str = "orchard") -> str:
    return str(server.call("create_match", token, {"game": game, "seats": seats})["id"])


def resigned(server: Server, token: str) -> str:
    match = create(server, token, ME, ME)
    server.call("resign_match", token, {"seat": 0}, id=match)
    return match


def eventually(find: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_the_bot_in_the_readme_plays_on_after_its_server_is_killed(
    drivers: dict[str, list[str]], tmp_path: Path
) -> None:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    [source] = re.findall(r"(?ms)^```python\n(.*?)^```", readme)
    assert len([line for line in source.splitlines() if line]) <= 10

    def move(server: Server, token: str, match: Any) -> Any:
        if moves := match["legal_moves"]:
            return server.call("play_move", token, {"move": moves[0]}, id=match["id"])
        return server.call("get_match", token, id=match["id"], after=match["seq"], wait=30)

    with ExitStack() as first:
        server = first.enter_context(serving(tmp_path))
        script = source.replace("http://127.0.0.1:8080", server.url)
        with running(drivers["python"][0], "-I", "-c", script) as bot:
            token = server.register("Rival")
            seek = server.call("create_seek", token, {"game": "orchard"})["id"]
            found = eventually(
                lambda: server.call("get_seek", token, id=seek, wait=30).get("match")
            )
            match = server.call("join_match", token, id=found)
            while match["seq"] < 20:
                match = move(server, token, match)
            assert match["status"] == "playing"
            first.close()

            with serving(tmp_path, server.port) as server:
                while match["status"] == "playing":
                    match = move(server, token, match)
                assert match["result"]["reason"] == "completed"
                assert json.dumps(match["scores"]) in bot.line()
                assert bot.rest() == []


def test_it_plays_over_a_failing_network_and_does_nothing_twice(kit: Kit, server: Server) -> None:
    token = server.register("Roya")
    match = create(server, token, ME, ME)
    with flaky_proxy(server) as (url, keys):
        assert kit.run("play", url, token, match) == [["finished"]]
    assert keys.total() - len(keys) == len(FAULTS)
    assert len(server.call("get_timeline", None, id=match)["items"]) == len(keys)


def test_it_waits_as_told_until_its_patience_ends(kit: Kit, server: Server) -> None:
    asked = []

    def busy(request: httpx.Request) -> Reply:
        asked.append(request)
        return replace(BUSY, headers={"Retry-After": "3600"})

    with proxy(server, busy) as url:
        assert kit.run("matches", url, "") == [[503, "unavailable"]]
    assert len(asked) == 1
    with proxy(server, lambda _: Reply(502, b"<h1>Bad Gateway</h1>")) as url:
        assert kit.run("matches", url, "", patience=0.3) == [[502, "unknown"]]


def test_it_raises_a_refusal_that_stands(kit: Kit, server: Server) -> None:
    token = server.register("Roya")
    reader = server.call("create_token", token, {"name": "Reader", "scope": "read"})["token"]
    assert kit.run("play", server.url, reader, create(server, token, ME, BOT)) == [
        [403, "forbidden"]
    ]


def test_a_match_may_end_while_the_bot_thinks(kit: Kit, server: Server) -> None:
    token = server.register("Roya")
    match = create(server, token, ME, BOT)
    with kit.start("dither", server.url, token, match) as bot:
        assert bot.says() == ["thinking"]
        server.call("resign_match", token, id=match)
        assert bot.rest() == [["finished"]]


def test_it_seeks_again_when_its_opponent_declines(kit: Kit, server: Server) -> None:
    token, rival = server.register("Roya"), server.register("Omid")

    def meet() -> Any:
        seek = server.call("create_seek", rival, {"game": "orchard"})["id"]
        return eventually(lambda: server.call("get_seek", rival, id=seek, wait=30).get("match"))

    with kit.start("seek", server.url, token, "orchard") as bot:
        server.call("leave_match", rival, id=meet())
        match = meet()
        server.call("join_match", rival, id=match)
        assert kit.run("play", server.url, rival, match) == [["finished"]]
        assert bot.rest() == [[match]]


def test_it_accepts_the_invitations_that_it_wants(kit: Kit, server: Server) -> None:
    guest, host = server.call("create_player", None, {"name": "Roya"}), server.register("Omid")
    invited = {"kind": "invited", "player": guest["id"]}
    unwanted = create(server, host, invited, BOT, game="keyflower")
    pest = server.register("Pest")
    barred = create(server, pest, invited, BOT)
    server.call("block_player", pest, id=guest["id"])
    before = create(server, host, invited, BOT)
    with kit.start("accept", server.url, guest["token"], "keyflower") as bot:
        assert bot.says() == [before, "finished"]
        after = create(server, host, BOT, invited, game="seasons_of_rice")
        assert bot.rest() == [[after, "finished"]]
    assert server.call("get_match", None, id=unwanted)["seats"][0]["kind"] == "invited"
    assert server.call("get_match", None, id=barred)["seats"][0]["kind"] == "open"


def test_it_acts_on_its_own_answers_when_the_stream_does_not_echo_them(
    kit: Kit, server: Server
) -> None:
    answered, clients = set(), set()

    def without_echo(request: httpx.Request) -> Reply:
        """Each connection of the stream is one long poll, without what moves were answered."""
        path, params = request.url.path, request.url.params
        if path.endswith(("/moves", "/stream")):
            clients.add(params["client"])
        if not path.endswith("/stream"):
            reply = forward(server, request)
            if path.endswith("/moves") and reply.status == 200:
                answered.add(json.loads(reply.body)["head"])
            return reply
        page = server.call("list_changes", token, cursor=params.get("cursor", ""), wait=1)
        news = [it for it in page["items"] if it["head"] not in answered]
        frames = "".join(f"event: match\ndata: {json.dumps(it)}\n\n" for it in news)
        return Reply(200, f"{frames}id: {page['cursor']}\n\n".encode())

    guest = server.call("create_player", None, {"name": "Roya"})
    token, invited = guest["token"], {"kind": "invited", "player": guest["id"]}
    matches = {create(server, token, invited, BOT), create(server, token, invited, ME)}
    with proxy(server, without_echo) as url:
        ended = kit.run("accept", url, token, "keyflower")
    assert sorted(ended) == sorted([match, "finished"] for match in matches)
    assert len(clients) == 1 and len(answered) > 20


def test_an_interrupted_seek_is_cancelled(drivers: dict[str, list[str]], server: Server) -> None:
    is_waiting = threading.Event()

    def answer(request: httpx.Request) -> Reply:
        if request.method == "GET" and request.url.path.startswith("/v1/seeks/"):
            is_waiting.set()
            return BUSY
        return forward(server, request)

    with (
        proxy(server, answer) as url,
        Kit(drivers["python"]).start("seek", url, server.register("Roya"), "orchard") as bot,
    ):
        assert is_waiting.wait(120)
        bot.process.send_signal(signal.SIGINT)
        bot.process.wait()
    assert server.call("list_seeks", None)["items"] == []


def test_a_stream_from_the_last_event_still_gives_the_match(kit: Kit, server: Server) -> None:
    token = server.register("Roya")
    match = create(server, token, ME, ME)
    with kit.start("stream", server.url, token, f"{match}@2") as stream:
        assert stream.says() == ["playing"]
        server.call("resign_match", token, {"seat": 0}, id=match)
        assert stream.rest() == [[3], [4], ["finished"]]
    assert kit.run("stream", server.url, token, f"{match}@4") == [["finished"]]


def test_a_withdrawn_entrant_waits_for_the_result(kit: Kit, server: Server) -> None:
    token = server.register("Roya")
    terms = {"name": "Cup", "game": "orchard", "format": "round_robin", "bots": ["easy"]}
    cup = server.call("create_tournament", token, terms)["id"]
    for step in ("join_tournament", "start_tournament", "leave_tournament"):
        server.call(step, token, id=cup)
    assert kit.run("compete", server.url, token, cup) == [["finished"]]


def test_both_kits_enter_a_tournament_and_play_every_table(
    drivers: dict[str, list[str]], server: Server
) -> None:
    host, roya, omid = (server.register(name) for name in ("Club", "Roya", "Omid"))
    terms: dict[str, Any] = {
        "name": "Cup",
        "game": "orchard",
        "format": "round_robin",
        "bots": ["easy"],
    }
    terms |= {"options": {"target_score": 1}, "join_within": 600}
    cup = server.call("create_tournament", host, terms)["id"]
    with (
        Kit(drivers["python"]).start("compete", server.url, roya, cup) as python,
        Kit(drivers["typescript"]).start("compete", server.url, omid, cup) as typescript,
    ):
        eventually(lambda: server.call("get_tournament", None, id=cup)["entrants"] == 3)
        server.call("start_tournament", host, id=cup)
        assert python.rest() == typescript.rest() == [["finished"]]
    tables = server.call("export_tournament", None, id=cup)["matches"]
    assert [it["events"][-1]["data"]["reason"] for it in tables] == ["completed"] * 6


def test_it_plays_offline(kit: Kit) -> None:
    bots = f"exec:{shlex.join(kit.driver)} offline,easy"
    flags = ["--game", "villagers", "--matches", "2", "--threads", "1", "--move-timeout", "120"]
    report = subprocess.check_output([BINARY, "simulate", "--bots", bots, *flags, "--json"])
    assert json.loads(report)["matches"] == 2


def test_its_feed_and_its_stream_resume_after_the_server_is_killed(
    kit: Kit, tmp_path: Path
) -> None:
    with ExitStack() as first:
        server = first.enter_context(serving(tmp_path))
        token = server.register("Roya")
        match = create(server, token, ME, ME)
        with (
            kit.start("changes", server.url, token, "of-another-database") as feed,
            kit.start("stream", server.url, token, match) as stream,
        ):
            assert feed.says() == [match, "playing"]
            assert [stream.says() for _ in range(3)] == [[1], [2], ["playing"]]
            first.close()
            # On another port, so that the match ends while they are away.
            with serving(tmp_path) as elsewhere:
                elsewhere.call("resign_match", token, {"seat": 0}, id=match)
            with serving(tmp_path, server.port):
                assert feed.says() == [match, "finished"]
                assert stream.rest() == [[3], [4], ["finished"]]


def test_it_reads_whole_lists_though_answers_are_cut_short(kit: Kit, server: Server) -> None:
    token = server.register("Roya")
    matches = [resigned(server, token) for _ in range(5)]
    asked: Counter[str] = Counter()

    def cut_the_first(request: httpx.Request) -> Reply:
        reply = forward(server, request)
        asked[request.url.path] += 1
        return (
            replace(reply, cut_at=len(reply.body) * 3 // 4)
            if asked[request.url.path] == 1
            else reply
        )

    with proxy(server, cut_the_first) as url:
        assert kit.run("exports", url, token) == [matches]
        assert kit.run("matches", url, token) == [matches[::-1]]
        assert kit.run("events", url, token, matches[0]) == [[1, 2, 3, 4]]
        assert kit.run("stream", url, token, matches[0]) == [[1], [2], [3], [4], ["finished"]]
    assert min(asked.values()) > 1
