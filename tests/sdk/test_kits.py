"""The installed kits play, and carry on through what networks and servers do to them."""

import json
import os
import re
import shlex
import signal
import subprocess
import threading
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx
import pytest
from flaky import BUSY, FAULTS, flaky_proxy
from installed import BOT, ME, Kit, create, eventually, running
from proxy import Reply, forward, proxy
from server import BINARY, OPERATOR, Server, serving
from spec import ROOT


def resigned(server: Server, token: str) -> str:
    match = create(server, token, ME, ME)
    server.call("resign_match", token, {"seat": 0}, id=match)
    return match


def test_the_bot_in_the_readme_plays_on_after_its_server_is_killed(
    home: Path, tmp_path: Path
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
        with running(str(home / "venv/bin/python"), "-I", "-c", script) as bot:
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
    with kit.start("accept", server.url, guest["token"], "keyflower") as bot:
        assert bot.says() == [barred, "aborted"]
        after = create(server, host, BOT, invited, game="seasons_of_rice")
        assert bot.rest() == [[after, "finished"]]
    assert server.call("get_match", None, id=unwanted)["seats"][0]["kind"] == "invited"
    assert server.call("get_match", None, id=barred)["abort_reason"] == "declined"


def test_it_follows_one_stream_with_no_echo_and_never_long_polls(kit: Kit, server: Server) -> None:
    asked: list[httpx.URL] = []

    def note(request: httpx.Request) -> Reply:
        asked.append(request.url)
        return forward(server, request)

    guest = server.call("create_player", None, {"name": "Roya"})
    token, invited = guest["token"], {"kind": "invited", "player": guest["id"]}
    matches = {create(server, token, invited, BOT), create(server, token, invited, ME)}
    with proxy(server, note) as url:
        ended = kit.run("accept", url, token, "keyflower")
    assert sorted(ended) == sorted([match, "finished"] for match in matches)
    [stream] = [it for it in asked if it.path.endswith("/stream")]
    moves = [it.params["client"] for it in asked if it.path.endswith("/moves")]
    assert set(moves) == {stream.params["client"]} and len(moves) > 20
    assert not any("wait" in it.params for it in asked)


def test_it_sits_out_a_match_in_which_it_has_no_seat(kit: Kit, server: Server) -> None:
    host, is_watching = server.register("Omid"), threading.Event()
    match = create(server, host, ME, ME)

    def note(request: httpx.Request) -> Reply:
        if request.url.path.endswith(f"{match}/stream"):
            is_watching.set()
        return forward(server, request)

    with proxy(server, note) as url, kit.start("play", url, server.register("Roya"), match) as bot:
        assert is_watching.wait(120)
        server.call("resign_match", host, {"seat": 0}, id=match)
        assert bot.rest() == [["finished"]]


@pytest.mark.parametrize("kit", ["python", "asyncio"], indirect=True)
def test_an_interrupted_seek_is_cancelled(kit: Kit, server: Server) -> None:
    is_waiting, guest = threading.Event(), server.call("create_player", None, {"name": "Roya"})

    def answer(request: httpx.Request) -> Reply:
        if request.method == "GET" and request.url.path.startswith("/v1/seeks/"):
            is_waiting.set()
            return BUSY
        return forward(server, request)

    with (
        proxy(server, answer) as url,
        kit.start("seek", url, guest["token"], "orchard") as bot,
    ):
        # An invitation makes it look at its seek, so it is known to have one.
        eventually(lambda: server.call("list_seeks", None)["items"])
        create(server, server.register("Omid"), ME, {"kind": "invited", "player": guest["id"]})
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


def test_all_kits_enter_a_tournament_and_play_every_table(home: Path, server: Server) -> None:
    host, roya, omid, ava = (server.register(name) for name in ("Club", "Roya", "Omid", "Ava"))
    terms: dict[str, Any] = {"name": "Cup", "game": "orchard", "format": "round_robin"}
    terms |= {"options": {"target_score": 1}, "join_within": 600}
    cup = server.call("create_tournament", host, terms)["id"]
    with (
        Kit.named("python", home).start("compete", server.url, roya, cup) as python,
        Kit.named("asyncio", home).start("compete", server.url, ava, cup) as asyncio,
        Kit.named("typescript", home).start("compete", server.url, omid, cup) as typescript,
    ):
        eventually(lambda: server.call("get_tournament", None, id=cup)["entrants"] == 3)
        server.call("start_tournament", host, id=cup)
        assert python.rest() == asyncio.rest() == typescript.rest() == [["finished"]]
    tables = server.call("export_tournament", None, id=cup)["matches"]
    assert [it["events"][-1]["data"]["reason"] for it in tables] == ["completed"] * 6


@pytest.mark.parametrize("kit", ["python", "typescript"], indirect=True)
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


def test_an_async_bot_plays_200_matches_at_once_though_its_server_is_killed(
    home: Path, tmp_path: Path
) -> None:
    with ExitStack() as first:
        server = first.enter_context(serving(tmp_path))
        guest = server.call("create_player", None, {"name": "Roya"})
        seats = ({"kind": "invited", "player": guest["id"]}, BOT)
        # A host may have only 100 matches with bots.
        hosts = [server.register(name) for name in ("Omid", "Ava")] * 100
        matches = [create(server, host, *seats, options={"target_score": 1}) for host in hosts]
        kit = Kit.named("asyncio", home)
        with kit.start("crowd", server.url, guest["token"], " ".join(matches)) as bot:
            assert bot.says() == ["it has moved in all of them"]
            first.close()
            with serving(tmp_path, server.port) as server:
                [[decisions, *reasons]] = bot.rest()
                lines = server.send("export_matches", None).text.splitlines()
    assert reasons == ["completed"] * 200
    events = [event["data"] for line in lines for event in json.loads(line)["events"]]
    assert sum(it["type"] == "move_played" and it["seat"] == 0 for it in events) == decisions


def test_the_code_of_the_page_on_the_kits_runs(home: Path, server: Server, tmp_path: Path) -> None:
    page = (ROOT / "docs/kits.md").read_text(encoding="utf-8")
    [python, shell] = [
        "".join(re.findall(rf"(?ms)^```{it}\n(.*?)^```", page)) for it in ("python", "sh")
    ]
    subprocess.run(["bash", "-ec", shell], cwd=tmp_path, check=True)
    typescript = (home / "guide.js").read_text(encoding="utf-8")
    (tmp_path / "node_modules").symlink_to(home / "node_modules")
    env = os.environ | {"APP_TOKEN": server.call("create_app", OPERATOR, {"name": "Chat"})["token"]}

    def run(*command: str | Path, source: str) -> str:
        source = source.replace("http://127.0.0.1:8080", server.url)
        return subprocess.check_output(
            [*command, source], cwd=tmp_path, env=env, text=True, timeout=180
        )

    printed = run(home / "venv/bin/python", "-c", source=python)
    matches = server.call("list_matches", None)["items"]
    assert [it["status"] for it in matches] == ["finished"] * 22
    assert all(f"{it['id']} finished" in printed for it in matches[1:])
    assert "Ann signed True" in printed and "Acting for Sara" in printed
    assert run("node", "--input-type=module", "--eval", source=typescript) == "finished\n"
