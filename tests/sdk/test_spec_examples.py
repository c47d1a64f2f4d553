"""The document's examples are one short story, which the server must tell alike.

With `KHARMAN_BLESS=1` the answers are recorded anew; then rebuild, and print the document again.
"""

import copy
import json
import os
import re
from operator import itemgetter
from typing import Any

import pytest
from server import OPERATOR, Server
from spec import OPERATIONS, ROOT

SOURCE = ROOT / "api/src/http/spec/examples.json"

Examples = dict[str, dict[str, Any]]


def published() -> Examples:
    examples: Examples = {}
    for name, operation in OPERATIONS.items():
        request = {"request": operation.definition.get("requestBody", {})}
        for part, body in (request | operation.definition["responses"]).items():
            for media in body.get("content", {}).values():
                if "example" in media:
                    examples.setdefault(name, {})[part] = media["example"]
    return examples


def tell(server: Server, examples: Examples) -> Examples:
    told: Examples = {}
    token = None

    def show(name: str, body: Any = None, **params: Any) -> Any:
        entry = told.setdefault(name, {})
        if body is None and "request" in examples.get(name, {}):
            body = entry["request"] = examples[name]["request"]
        response = server.send(name, token, body, **params)
        return entry.setdefault(str(response.status_code), response.json())

    token = show("create_player")["token"]
    player = show("rename_me")["id"]
    show("get_me")
    show("get_player", id=player)
    match = show("create_match")["id"]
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
    show("verify_export", export)
    server.await_review(match)
    show("get_review", id=match)
    show("list_keys")
    show("get_receipt", id=match)
    alone = {"game": "orchard", "seats": [{"kind": "me"}, {"kind": "bot", "level": "easy"}]}
    server.send("resign_match", token, id=server.send("create_match", token, alone).json()["id"])
    show("list_leaves")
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
    show("rematch", id=rated)
    server.call("leave_match", rival["token"], id=told["rematch"]["200"]["id"])
    cursor = server.call("list_changes", token)["cursor"]
    seek = show("create_seek")["id"]
    show("list_seeks")
    show("cancel_seek", id=seek)
    server.call("create_seek", rival["token"], examples["create_seek"]["request"])
    seek = server.call("create_seek", token, examples["create_seek"]["request"])
    show("get_seek", id=seek["id"])
    server.call("leave_match", token, id=seek["match"])
    show("list_changes", cursor=cursor)
    server.call("block_player", token, id=rival["id"])
    show("list_blocks")
    afresh = server.call("create_match", token, examples["create_match"]["request"])["id"]
    show("preview_moves", id=afresh)
    show("play_turn", id=afresh)
    show("rotate_token")
    token = OPERATOR
    show("amend_player", id=rival["id"])
    return told


def steady(examples: Examples) -> str:
    """The examples without what differs from run to run: ids, hashes, times and lots."""
    examples = copy.deepcopy(examples)
    # The seats of an arranged match are drawn by lot.
    for match in examples["list_changes"]["200"]["items"]:
        match["seats"] = sorted((it | {"seat": 0} for it in match["seats"]), key=itemgetter("kind"))
    text = json.dumps(examples, indent=1, sort_keys=True)
    text = re.sub(r'"[0-9a-f]{32,}"', lambda digits: f"hex{len(digits[0]) - 2}", text)
    text = re.sub(r'"cursor": "\w+_[\w-]+"', "cursor", text)
    return re.sub(r'"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"', "time", text)


def test_the_server_gives_the_answers_that_the_examples_show(server: Server) -> None:
    told = tell(server, json.loads(SOURCE.read_text(encoding="utf-8")))
    if os.environ.get("KHARMAN_BLESS"):
        SOURCE.write_text(json.dumps(told, indent=2) + "\n", encoding="utf-8")
        pytest.skip("the examples were recorded anew")
    assert steady(told) == steady(published())
