"""A tour of every operation that answers JSON, and of every variant of every union."""

import json
from typing import Any

from clients import Client
from server import OPERATOR
from spec import ROOT

# Lines of each game's vectors. The tests check that they reach every variant in the document.
VECTORS = {"orchard": [10, 41], "seasons_of_rice": [14, 27], "villagers": [37], "keyflower": [29]}
# Its review is known to find a mistake, which that of a random deal may not.
REVIEWED = ("orchard", 41)
ME, OPEN = {"kind": "me"}, {"kind": "open"}


def take(client: Client) -> None:
    host = client.call("create_player", None, {"name": "شیرین"})
    guest = client.call("create_player", None, {"name": "Farhad"})
    assert host["name"] == "شیرین"
    for game, lines in VECTORS.items():
        vectors = (ROOT / f"tests/vectors/{game}.jsonl").read_text(encoding="utf-8").splitlines()
        for line in lines:
            finished = play(client, host["token"], json.loads(vectors[line - 1]))
            look_back(client, host["token"], finished)
            if (game, line) == REVIEWED:
                review(client, finished["id"])
    look_ahead(client, host["token"])
    come_and_go(client, host["token"], guest)
    play_rated(client, host["token"], guest["token"])
    meet(client, host["token"], guest["token"])
    compete(client, host["token"], guest["token"])
    manage(client, host, guest["id"])
    run_an_app(client)
    browse(client, guest)


def play(client: Client, token: str, vector: dict[str, Any]) -> Any:
    terms = {key: vector[key] for key in ("game", "seed", "options")}
    terms |= {"rules_version": 1, "visibility": "public"}
    match = client.call("create_match", token, terms | {"seats": [ME] * vector["players"]})
    for step in vector["steps"]:
        if match.get("seat") != step["seat"]:
            match = client.call("get_match", token, id=match["id"], seat=step["seat"])
        assert step["move"] in match["legal_moves"]
        body = {"seat": step["seat"], "move": step["move"], "expected_seq": match["seq"]}
        match = client.call("play_move", token, body, id=match["id"])
    assert match["result"]["scores"] == vector["scores"]
    return match


def look_ahead(client: Client, token: str) -> None:
    match = client.call("create_match", token, {"game": "orchard", "seats": [ME, ME]})
    take = match["legal_moves"][0]
    body = {"seat": 0, "moves": [take, {"type": "orchard.end_turn"}], "sample": 7}
    assert client.call("preview_moves", token, body, id=match["id"])["to_move"] == [1]
    turn = client.call("play_turn", token, {"seat": 0, "moves": [take, take]}, id=match["id"])
    assert (turn["played"], turn["refusal"]["rule"]) == (1, "O3")


def look_back(client: Client, token: str, match: Any) -> None:
    at = match["seq"] // 2
    for sight in ({}, {"seat": 1}, {"reveal": True}):
        client.call("list_events", None, id=match["id"], **sight)
        client.call("get_match", None, id=match["id"], at=at, **sight)
    client.call("get_timeline", None, id=match["id"])
    client.call("list_events", None, id=match["id"], lang="fa")
    client.call("get_match", None, id=match["id"], at=at, seat=0, lang="fa")
    verify(client, match)
    seats = [OPEN] * len(match["seats"])
    fork = client.call("fork_match", token, {"at": at, "seats": seats}, id=match["id"])
    client.call("list_events", token, id=fork["id"])


def review(client: Client, match: str) -> None:
    client.server.await_review(match)
    assert any("best" in it for it in client.call("get_review", None, id=match)["items"])


def verify(client: Client, match: Any) -> None:
    """An export must come through the client's models to the letter, or its hashes break."""
    export = client.call("export_match", None, id=match["id"])
    assert client.call("verify_export", None, export) == {"valid": True, "signer_known": True}
    assert client.call("get_receipt", None, id=match["id"])["head"] == export["events"][-1]["hash"]


def come_and_go(client: Client, host: str, guest: Any) -> None:
    seats = [ME, OPEN, {"kind": "invited", "player": guest["id"]}, {"kind": "bot", "level": "easy"}]
    terms = {"game": "orchard", "seats": seats, "clock": {"seconds_per_move": 3600}}
    match = client.call("create_match", host, terms)
    client.call("join_match", guest["token"], {"entropy": "ab" * 32}, id=match["id"])
    assert client.call("leave_match", guest["token"], id=match["id"])["abort_reason"] == "declined"
    other = client.call("create_match", host, terms)
    assert client.call("abort_match", host, id=other["id"])["status"] == "aborted"
    client.call("list_events", host, id=match["id"])
    verify(client, match)


def play_rated(client: Client, host: str, guest: str) -> None:
    """Leaves figures and ratings to be read, and meets a refusal on the way."""
    terms = {"game": "orchard", "seats": [ME, OPEN], "rated": True}
    for resigns in (True, False):
        match = client.call("create_match", host, terms)
        match = client.call("join_match", guest, id=match["id"])
        if resigns:
            move = {"move": {"type": "orchard.end_turn"}}
            assert client.call("play_move", host, move, id=match["id"])["rule"] == "O3"
            match = client.call("resign_match", guest, id=match["id"])
        while match["status"] == "playing":
            token = (host, guest)[match["to_move"][0]]
            move = {
                "move": client.server.call("get_match", token, id=match["id"])["legal_moves"][0]
            }
            match = client.server.call("play_move", token, move, id=match["id"])
        client.call("list_events", host, id=match["id"])


def manage(client: Client, player: Any, other: str) -> None:
    token = player["token"]
    spare = client.call("create_token", token, {"name": "یدکی", "scope": "read"})
    assert len(client.call("list_tokens", spare["token"])["items"]) == 2
    assert client.call("revoke_token", token, id=spare["id"]) is None
    assert client.call("block_player", token, id=other) is None
    assert client.call("list_blocks", token)["items"][0]["id"] == other
    assert client.call("unblock_player", token, id=other) is None

    of_orchard = {"id": player["id"], "game": "orchard"}
    page = client.call("get_rating_history", None, limit=1, **of_orchard)
    assert client.call("get_rating_history", None, cursor=page["next_cursor"], **of_orchard)[
        "items"
    ]
    assert client.call("get_records", None, **of_orchard)["people"]["matches"] >= 2
    assert client.call("list_matches", token, player="me", creator="me")["items"]
    for suspended in (True, False):
        profile = client.call("amend_player", OPERATOR, {"suspended": suspended}, id=player["id"])
        assert profile.get("suspended", False) is suspended


def meet(client: Client, host: str, guest: str) -> None:
    """A seek, its match as a change, and a rematch."""
    cursor = client.call("list_changes", guest, limit=200)["cursor"]
    terms = {"game": "villagers", "join_within": 600, "expires_in": 600}
    seek = client.call("create_seek", host, terms)
    assert client.call("list_seeks", None, game="villagers")["items"][0]["waiting"] == 1
    client.call("create_seek", guest, terms)
    match = client.call("get_seek", host, id=seek["id"], wait=30)["match"]
    assert client.call("cancel_seek", host, id=seek["id"])["status"] == "matched"
    [invitation] = client.call("list_changes", guest, cursor=cursor)["items"]
    assert invitation["id"] == match
    assert "join_by" in invitation
    for token in (host, guest):
        client.call("join_match", token, id=match)
    client.call("resign_match", guest, id=match)
    rematch = client.call("rematch", host, {"entropy": "ab" * 32}, id=match)
    assert client.call("get_match", None, id=match)["rematch"] == rematch["id"]
    client.call("leave_match", guest, id=rematch["id"])


def compete(client: Client, host: str, guest: str) -> None:
    """A tournament with a removal, a ruling, a walkover and appeals, and one that is called off."""
    terms = {"name": "جام", "game": "orchard", "format": "swiss", "bots": ["easy"], "legs": 2}
    waits = {"join_within": 600, "appeal_within": 600}
    cup = client.call("create_tournament", host, terms | waits)["id"]
    creator = client.call("join_tournament", host, id=cup)["creator"]
    assert client.call("remove_entrant", host, id=cup, player=creator)["entrants"] == 1
    client.call("join_tournament", guest, id=cup)
    table = client.call("start_tournament", host, id=cup)["rounds"][0]["tables"][0]["match"]
    assert client.call("get_match", None, id=table)["tournament"] == cup
    ruling = {"match": table, "points": [0.5, 0.5], "reason": "Agreed"}
    client.call("rule_on_table", host, ruling, id=cup)
    now = client.call("leave_tournament", guest, id=cup)
    while "appeal_by" not in now:
        now = client.server.call("get_tournament", None, id=cup, after=now["seq"], wait=30)
    assert client.call("finish_tournament", host, id=cup)["status"] == "finished"
    standings = client.call("get_tournament", None, id=cup)["standings"]
    assert [it["points"] for it in standings] == [1.5, 0.5]
    assert client.call("export_tournament", None, id=cup)["id"] == cup
    other = client.call("create_tournament", host, terms)["id"]
    client.call("abort_tournament", host, id=other)
    for tournament in (cup, other):
        client.call("list_tournament_events", None, id=tournament)
    assert client.call("list_tournaments", None, status="aborted")["items"][0]["id"] == other


def run_an_app(client: Client) -> None:
    """An app acts for a user, reads its activity, and manages a webhook that it never sets off."""
    app = client.call("create_app", OPERATOR, {"name": "گپ"})["id"]
    assert client.call("list_apps", OPERATOR)["items"][0]["id"] == app
    assert not client.call("amend_app", OPERATOR, {"disabled": False}, id=app)["disabled"]
    token = client.call("replace_app_token", OPERATOR, id=app)["token"]
    player = client.call("put_user", token, {"name": "رویا"}, user="u42")["id"]
    assert client.call("get_user", token, user="u42")["id"] == player
    client.call("create_user_token", token, {"scope": "read", "expires_in": 60}, user="u42")

    cursor, as_user = client.call("list_activity", token)["cursor"], {"Kharman-User": "u42"}
    terms = {"game": "orchard", "seats": [ME, ME], "label": "#games", "visibility": "private"}
    match = client.call("create_match", token, terms, **as_user)
    assert (match["creator"], match["label"]) == (player, "#games")
    client.call("resign_match", token, {"seat": 0}, id=match["id"], **as_user)
    items = client.call("list_activity", token, cursor=cursor)["items"]
    assert [it["type"] for it in items[2:]] == ["match.turn", "match.finished"]
    assert client.call("read_audit_log", token, **as_user)["items"][0]["actor"] == app

    wish = {"url": "http://localhost/hook", "types": ["match.aborted"]}
    webhook = client.call("create_webhook", token, wish)["id"]
    client.call("amend_webhook", token, {"active": False, "cursor": cursor}, id=webhook)
    client.call("rotate_webhook_secret", token, {"overlap": 60}, id=webhook)
    assert client.call("get_webhook", token, id=webhook)["cursor"] == cursor
    assert len(client.call("list_webhooks", token)["items"]) == 1
    assert client.call("remove_webhook", token, id=webhook) is None
    assert client.call("erase_user", token, user="u42") is None


def browse(client: Client, player: Any) -> None:
    for game in client.call("list_games", None)["items"]:
        client.call("get_game", None, game=game["id"])
        client.call("get_rules", None, game=game["id"], lang="fa")
    assert client.call("get_stats", None, game="orchard", bots=False)["matches"] == 1
    assert client.call("get_leaderboard", None, game="orchard")["items"]
    page = client.call("list_matches", None, limit=3)
    assert client.call("list_matches", None, cursor=page["next_cursor"], status="finished")["items"]
    leaf = client.call("list_leaves", None, limit=2)["items"][1]
    assert client.call("prove_inclusion", None, match=leaf["id"], size=3)["index"] == 1
    assert client.call("prove_consistency", None, **{"from": 1, "to": 3})["hashes"]
    for name in ("list_keys", "get_health", "get_readiness"):
        client.call(name, None)

    assert client.call("get_me", player["token"])["ratings"]
    client.call("rename_me", player["token"], {"name": "فرهاد"})
    assert client.call("erase_me", player["token"]) is None
    assert "name" not in client.call("get_player", None, id=player["id"])
