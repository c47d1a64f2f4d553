"""The document's examples are one short story, which the server must tell alike.

With `KHARMAN_BLESS=1` the answers are recorded anew; then rebuild, and print the document again.
"""

import copy
import json
import os
import re
from operator import itemgetter
from pathlib import Path
from typing import Any

import pytest
import refusals
from server import OPERATOR, Server
from spec import DOCUMENT, OPERATIONS, ROOT

SOURCE = ROOT / "api/src/http/spec/examples.json"
SEED = "d64d66a286a9a6e1667c88fdae68da78cfa97da36e4acd8effcb3e7ddba3d71c"

Examples = dict[str, dict[str, Any]]


def label(part: str, media_type: str) -> str:
    return f"{part} text/csv" if media_type.startswith("text/csv") else part


def published() -> Examples:
    problems = DOCUMENT["components"]["examples"]
    examples: Examples = {"refusals": {code: it["value"] for code, it in problems.items()}}
    for name, operation in OPERATIONS.items():
        request = {"request": operation.definition.get("requestBody", {})}
        for part, body in (request | operation.definition["responses"]).items():
            for media_type, media in body.get("content", {}).items():
                if "example" in media:
                    examples.setdefault(name, {})[label(part, media_type)] = media["example"]
    return examples


def tell(server: Server, examples: Examples) -> Examples:
    told: Examples = {}
    token = None

    def show(name: str, body: Any = None, **params: Any) -> Any:
        entry = told.setdefault(name, {})
        if body is None and "request" in examples.get(name, {}):
            body = entry["request"] = examples[name]["request"]
        response = server.send(name, token, body, **params)
        media_type = response.headers["Content-Type"]
        is_json = media_type.endswith(("/json", "+json"))
        answer = response.json() if is_json else response.text
        return entry.setdefault(label(str(response.status_code), media_type), answer)

    token = show("create_player")["token"]
    player = show("rename_me")["id"]
    show("get_me")
    show("get_player", id=player)
    seeded = examples["create_match"]["request"] | {"seed": SEED, "visibility": "public"}
    match = server.call("create_match", token, seeded)["id"]
    show("play_move", id=match)
    show("play_move", id=match)
    show("play_move", {"move": examples["play_move"]["request"]["move"]}, id=match)
    show("create_match", {"game": "orchard", "seats": [{"kind": "me"}]})
    show("get_match", id=match)
    show("list_events", id=match)
    show("list_matches")
    show("get_timeline", id=match)
    show("export_match", id=match)
    show("resign_match", id=match)
    export = show("export_match", id=match)
    told["verify_export"] = {"request": export}
    show("verify_export", export)
    show("stream_events", id=match, after=3)
    show("export_matches")
    server.await_review(match)
    show("get_review", id=match)
    show("list_keys")
    show("get_receipt", id=match)
    alone = {"game": "orchard", "seats": [{"kind": "me"}, {"kind": "bot", "level": "easy"}]}
    server.send("resign_match", token, id=server.send("create_match", token, alone).json()["id"])
    show("list_leaves")
    show("get_checkpoint")
    show("prove_inclusion", match=match)
    show("prove_consistency", **{"from": 1})
    show("join_match", id=show("fork_match", id=match)["id"])
    waiting = {"game": "orchard", "seats": [{"kind": "me"}, {"kind": "open"}]}
    lobby = server.send("create_match", token, waiting).json()["id"]
    show("leave_match", id=lobby)
    show("abort_match", id=lobby)
    show("create_token")
    show("list_tokens")
    rival = server.call("create_player", None, {"name": "Omid"})
    rated = server.call("create_match", token, waiting | {"rated": True})["id"]
    for command in ("join_match", "resign_match"):
        server.call(command, rival["token"], id=rated)
    show("get_rating_history", id=player, game="orchard")
    show("get_records", id=player, game="orchard")
    show("get_leaderboard", game="orchard", limit=1)
    show("get_leaderboard", game="orchard", limit=1, format="csv")
    show("rematch", id=rated)
    server.call("leave_match", rival["token"], id=told["rematch"]["200"]["id"])
    cursor = server.call("list_changes", token)["cursor"]
    seek = show("create_seek")["id"]
    show("list_seeks")
    show("cancel_seek", id=seek)
    server.call("create_seek", rival["token"], examples["create_seek"]["request"])
    seek = server.call("create_seek", token, examples["create_seek"]["request"])
    # If the pool is busy, the seek is paired only after its answer.
    seek = show("get_seek", id=seek["id"], wait=30)
    server.call("leave_match", token, id=seek["match"])
    show("list_changes", cursor=cursor)
    server.call("block_player", token, id=rival["id"])
    show("list_blocks")
    afresh = server.call("create_match", token, seeded)["id"]
    show("preview_moves", id=afresh)
    show("play_turn", id=afresh)
    play_out(server, token, show("create_match"))
    show("get_stats", game="orchard")
    show("get_stats", game="orchard", format="csv")
    show("list_games")
    show("get_game", game="orchard")
    show("get_rules", game="orchard")
    show("get_health")
    show("get_readiness")
    told["get_metrics"] = {"200": first_metric(server)}
    told["stream_changes"] = {"200": first_change(server)}
    terms = examples["create_tournament"]["request"] | {"appeal_within": 600}
    cup = show("create_tournament", terms)["id"]
    told["create_tournament"]["request"] = terms
    show("join_tournament", id=cup)
    table = show("start_tournament", id=cup)["rounds"][0]["tables"][0]["match"]
    show("list_tournaments")
    ruling = {"match": table, "points": [0.5, 0.5], "reason": "Both agreed to a draw."}
    told["rule_on_table"] = {
        "request": ruling,
        "200": server.call("rule_on_table", OPERATOR, ruling, id=cup),
    }
    now = show("leave_tournament", id=cup)
    while "appeal_by" not in now:
        now = server.call("get_tournament", None, id=cup, after=now["seq"], wait=30)
    show("finish_tournament", id=cup)
    show("get_tournament", id=cup)
    show("get_tournament", id=cup, format="csv")
    show("list_tournament_events", id=cup, limit=4)
    show("export_tournament", id=cup)
    again = server.call("create_tournament", token, terms)
    pest = server.call("create_player", None, {"name": "Pest"})
    server.call("join_tournament", pest["token"], id=again["id"])
    show("remove_entrant", id=again["id"], player=pest["id"])
    show("abort_tournament", id=again["id"])
    token = OPERATOR
    show("amend_player", id=rival["id"])
    show("read_audit_log", player=rival["id"])
    app = show("create_app")["id"]
    show("list_apps")
    show("amend_app", id=app)
    token = show("replace_app_token", id=app)["token"]
    show("put_user", user="u42")
    show("get_user", user="u42")
    show("create_user_token", user="u42")
    cursor = server.call("list_activity", token)["cursor"]
    server.call("create_match", token, alone | {"label": "#games"}, **{"Kharman-User": "u42"})
    show("list_activity", cursor=cursor)
    told["stream_activity"] = {
        "200": first_lines(server, token, f"activity/stream?cursor={cursor}")
    }
    # Nothing happens after this, so nothing is posted to the example's address.
    webhook = show("create_webhook")["id"]
    show("amend_webhook", id=webhook)
    show("get_webhook", id=webhook)
    show("list_webhooks")
    show("rotate_webhook_secret", id=webhook)
    server.call("remove_webhook", token, id=webhook)
    told["refusals"] = examples["refusals"] | refusals.provoke(server)
    return told


def play_out(server: Server, token: str, match: Any) -> None:
    while match["status"] == "playing":
        if moves := match["legal_moves"]:
            match = server.call("play_move", token, {"move": moves[0]}, id=match["id"])
        else:
            match = server.call("get_match", token, id=match["id"], after=match["seq"], wait=30)


def first_metric(server: Server) -> str:
    return "".join(server.send("get_metrics", None).text.splitlines(keepends=True)[:3])


def first_change(server: Server) -> str:
    token = server.register("Roya")
    terms = {"game": "orchard", "seats": [{"kind": "me"}, {"kind": "open"}]}
    server.call("create_match", token, terms)
    return first_lines(server, token, "players/me/stream")


def first_lines(server: Server, token: str, path: str) -> str:
    """A stream up to the end of its first frame that has a match or an item."""
    headers, text = {"Authorization": f"Bearer {token}"}, ""
    with server.http.stream("GET", f"/v1/{path}", headers=headers) as stream:
        lines = stream.iter_lines()
        while '"game"' not in text or not text.endswith("\n\n"):
            text += next(lines) + "\n"
    return text


def steady(examples: Examples) -> str:
    """The examples without what differs from run to run: ids, hashes, times and lots."""
    examples = copy.deepcopy(examples)
    # The seats of an arranged match are drawn by lot.
    for match in examples["list_changes"]["200"]["items"]:
        match["seats"] = sorted((it | {"seat": 0} for it in match["seats"]), key=itemgetter("kind"))
    # These follow from a deal that nobody chose.
    for field in ("view", "legal_moves"):
        examples["create_match"]["201"][field] = bool(examples["create_match"]["201"][field])
    # These follow from a tournament's draw, and from which of its tables is recorded first.
    for name in [name for name in examples if re.search("tournament|rule_on_table|entrant", name)]:
        examples[name] = {
            part: sorted(it) if isinstance(it, dict) else it.split()[0]
            for part, it in examples[name].items()
        }
    stats = examples["get_stats"]
    stats |= {"200": sorted(stats["200"]), "200 text/csv": stats["200 text/csv"].split()[0]}
    examples["get_metrics"]["200"] = examples["get_metrics"]["200"].splitlines()[:2]
    text = json.dumps(examples, indent=1, sort_keys=True)
    text = re.sub(r"[0-9a-f]{32,}", lambda digits: f"hex{len(digits[0])}", text)
    text = re.sub(r"[0-9A-Za-z+/]{43,}=", "base64", text)
    text = re.sub(r"\b[0-9a-f]+_[0-9a-f]{10,}(_[0-9a-f]+)?\b", "place", text)
    # A position in the log of commits depends on how the writes happened to be batched.
    text = re.sub(r"\b[0-9a-f]+\.[0-9a-f]{12,16}\b(?=\"|\\n)", "position", text)
    text = re.sub(r'cursor\\":\\"\d+', "cursor", text)
    text = re.sub(r'("cursor": "|id: )\w+_[\w-]+', "cursor", text)
    return re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", "time", text)


def test_the_server_gives_the_answers_that_the_examples_show(
    server: Server, tmp_path: Path
) -> None:
    told = tell(server, json.loads(SOURCE.read_text(encoding="utf-8")))
    if os.environ.get("KHARMAN_BLESS"):
        told["refusals"] |= refusals.provoke_slowly(server, tmp_path / "kharman.db")
        SOURCE.write_text(json.dumps(told, indent=2) + "\n", encoding="utf-8")
        pytest.skip("the examples were recorded anew")
    assert steady(told) == steady(published())


def test_every_answer_but_a_file_has_an_example() -> None:
    lacking = [
        (name, status, media_type)
        for name, operation in OPERATIONS.items()
        for status, response in operation.definition["responses"].items()
        for media_type, media in response.get("content", {}).items()
        if not (media.get("example") or media.get("examples"))
        and (operation.definition["tags"], status) != (["site"], "200")
    ]
    assert lacking == []


def test_the_examples_can_be_copied(server: Server) -> None:
    examples = published()
    match = server.call(
        "create_match", server.register("Roya"), examples["create_match"]["request"]
    )
    assert not match["seeded"]
    assert server.call("verify_export", None, examples["verify_export"]["request"])["valid"]
