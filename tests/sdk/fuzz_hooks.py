"""Gives Schemathesis real matches and players, so that its requests get past the 404."""

from __future__ import annotations

import os
import random
import re
from pathlib import Path
from typing import Any

import fuzz_leniency
import httpx
import schemathesis
from schemathesis import Case, HookContext, Response
from schemathesis.core.failures import Failure
from server import OPERATOR, Server
from spec import tags

URL, TOKEN = os.environ["KHARMAN_URL"], os.environ["KHARMAN_TOKEN"]
SERVER = Server(URL, httpx.Client(base_url=URL, trust_env=False))
GAMES = sorted(tags("View"))
ME, OPEN = {"kind": "me"}, {"kind": "open"}
DICE = random.Random(1)


def create(game: str, *seats: dict[str, str]) -> Any:
    terms = {"game": game, "seats": seats, "seed": DICE.randbytes(32).hex()}
    terms["visibility"] = "public"
    return SERVER.call("create_match", TOKEN, terms)


def advance(match: Any, moves: int) -> Any:
    for _ in range(moves):
        match = SERVER.call("get_match", TOKEN, id=match["id"])
        if match["legal_moves"]:
            move = {"seat": match["seat"], "move": DICE.choice(match["legal_moves"])}
            SERVER.call("play_move", TOKEN, move, id=match["id"])
    return SERVER.call("get_match", TOKEN, id=match["id"])


def finished(game: str) -> Any:
    match = advance(create(game, ME, ME), 12)
    return SERVER.call("resign_match", TOKEN, {"seat": 1}, id=match["id"])


ABORTED = SERVER.call("abort_match", TOKEN, id=create(GAMES[0], ME, OPEN)["id"])
OVER = [*map(finished, GAMES), ABORTED]
PLAYING = {game: advance(create(game, ME, ME), 6) for game in GAMES}
OTHER = SERVER.call("create_player", None, {"name": "Other"})["id"]
ENTRANTS = [SERVER.call("create_player", None, {"name": name})["token"] for name in "AB"]


def spare_token() -> Any:
    """Revokes all but the newest few, so that the fuzzer stays within the limit."""
    for old in SERVER.call("list_tokens", TOKEN)["items"][1:-10]:
        SERVER.call("revoke_token", TOKEN, id=old["id"])
    return SERVER.call("create_token", TOKEN, {"name": "Spare", "scope": "read"})


SEEK = SERVER.call("create_seek", TOKEN, {"game": GAMES[0]})["id"]


def match_for(operation: str, body: Any) -> Any:
    game = DICE.choice(GAMES)
    # The stream of a live match would never end.
    if operation == "stream_events" or DICE.random() < 0.25:
        return DICE.choice(OVER)
    if operation in ("join_match", "leave_match", "abort_match"):
        return create(game, ME, OPEN)
    if operation == "resign_match":
        return create(game, ME, {"kind": "bot", "level": "easy"})
    if operation in ("play_move", "play_turn", "preview_moves"):
        return PLAYING[next((it for it in GAMES if f"'{it}." in str(body)), game)]
    return DICE.choice([*OVER, PLAYING[game]])


def open_to_appeals(cup: Any) -> Any:
    SERVER.call("start_tournament", TOKEN, id=cup["id"])
    cup = SERVER.call("leave_tournament", ENTRANTS[0], id=cup["id"])
    while "appeal_by" not in cup:
        cup = SERVER.call("get_tournament", None, id=cup["id"], after=cup["seq"], wait=30)
    return cup


def tournament_for(operation: str) -> Any:
    """A new one, in the state that the operation needs. Earlier ones would reach the limit."""
    for status in ("open", "playing"):
        for old in SERVER.call("list_tournaments", None, status=status)["items"]:
            SERVER.send("abort_tournament", TOKEN, id=old["id"])
    terms = {"name": "Cup", "game": GAMES[0], "format": "round_robin", "appeal_within": 600}
    cup = SERVER.call("create_tournament", TOKEN, terms)
    for token in [*ENTRANTS, *[TOKEN] * (operation == "leave_tournament")]:
        SERVER.call("join_tournament", token, id=cup["id"])
    if operation == "finish_tournament":
        return open_to_appeals(cup)
    step = {"rule_on_table": "start_tournament", "export_tournament": "abort_tournament"}
    return SERVER.call(step[operation], TOKEN, id=cup["id"]) if operation in step else cup


# This app's users never play, so no webhook has anything to post to the addresses that are made up.
APP = os.environ["APP_TOKEN"]
OTHER_APP = SERVER.call("create_app", OPERATOR, {"name": "Other"})["id"]


def only_webhook() -> Any:
    for old in SERVER.call("list_webhooks", APP)["items"]:
        SERVER.call("remove_webhook", APP, id=old["id"])
    return SERVER.call("create_webhook", APP, {"url": "http://localhost/hook"})


def is_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))


def make_real(case: Case[Any], operation: str) -> None:
    """Swaps a well-formed but unknown id for a real one, and leaves bad ones to be refused."""
    path = case.path_parameters
    if "game" in path and DICE.random() < 0.8:
        path["game"] = DICE.choice(GAMES)
    # With a player's token it would only ever give a 401.
    if DICE.random() < 0.95:
        case.headers.pop("Kharman-User", None)
    if "webhook" in operation:
        webhook = only_webhook()
        if is_id(path.get("id")):
            path["id"] = webhook["id"]
    elif "user" in path and DICE.random() < 0.8:
        path["user"] = SERVER.call("put_user", APP, {"name": "User"}, user="u42")["user"]
    elif operation in ("amend_app", "replace_app_token") and is_id(path["id"]):
        path["id"] = OTHER_APP
    elif operation in ("revoke_token", "create_token"):
        spare = spare_token()
        if is_id(path.get("id")):
            path["id"] = spare["id"]
    elif case.operation.path.startswith("/v1/players") and is_id(path.get("id")):
        path["id"] = OTHER
    elif operation in ("get_seek", "cancel_seek") and is_id(path["id"]):
        path["id"] = SEEK
    elif case.operation.path.startswith("/v1/tournaments/") and is_id(path["id"]):
        cup = tournament_for(operation)
        path["id"] = cup["id"]
        if is_id(path.get("player")):
            path["player"] = SERVER.call("get_me", ENTRANTS[0])["id"]
    elif operation == "prove_inclusion" and is_id(case.query.get("match")):
        case.query["match"] = DICE.choice(OVER)["id"]
    elif is_id(path.get("id")):
        path["id"] = match_for(operation, case.body)["id"]

    is_valid = case.meta is not None and case.meta.generation.mode.is_positive
    if is_valid and isinstance(case.body, dict) and DICE.random() < 0.5:
        make_acceptable(case, operation, case.body)


def make_acceptable(case: Case[Any], operation: str, body: dict[str, Any]) -> None:
    """Chance alone would seldom name a game, a position or a legal move."""
    case.headers.pop("Idempotency-Key", None)
    if operation == "create_seek":
        case.body = body | {"game": DICE.choice(GAMES), "rules_version": 1, "players": 2}
    elif operation == "create_match":
        case.body = body | {"game": DICE.choice(GAMES), "rules_version": 1}
    elif operation == "create_tournament":
        case.body = {"name": "Cup", "game": DICE.choice(GAMES), "format": body["format"]}
    elif operation == "rule_on_table":
        cup = SERVER.send("get_tournament", None, id=case.path_parameters["id"]).json()
        for table in [table for it in cup.get("rounds", []) for table in it["tables"]][:1]:
            case.body = body | {"match": table["match"], "points": [1, 0]}
    elif operation == "fork_match":
        case.body = body | {"at": DICE.randrange(2, 14)}
    elif operation in ("play_move", "play_turn", "preview_moves"):
        match = SERVER.call("get_match", TOKEN, id=case.path_parameters["id"])
        if match["legal_moves"]:
            move = DICE.choice(match["legal_moves"])
            moves = {"move": move} if operation == "play_move" else {"moves": [move]}
            case.body = {"seat": match["seat"]} | moves
    elif operation == "verify_export":
        export = SERVER.call("export_match", TOKEN, id=DICE.choice(OVER)["id"])
        field = DICE.choice(sorted(body))
        case.body = export | {field: body[field]}


@schemathesis.hook
def before_call(_: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    operation = case.operation.definition.raw["operationId"]
    is_linked = case.meta is not None and case.meta.phase.name == "stateful"
    # A link could have the fuzzer suspend itself, or revoke its own token.
    is_about_itself = ABORTED["creator"] == case.path_parameters.get("id")
    if not is_linked or is_about_itself or operation in ("stream_events", "create_token"):
        make_real(case, operation)
    # A long poll for an event that has not come would sit out its time.
    if all(str(case.query.get(name)).isdigit() for name in ("wait", "after")):
        case.query["after"] = 0
    elif str(case.query.get("wait")) in map(str, range(1, 31)) and operation != "get_match":
        case.query["wait"] = 0


@schemathesis.hook
def after_call(_: HookContext, case: Case[Any], response: Response) -> None:
    with Path("statuses.txt").open("a", encoding="utf-8") as log:
        print(case.operation.definition.raw["operationId"], response.status_code, file=log)
    # A player may have only a few seeks.
    if case.operation.path == "/v1/seeks" and response.status_code == 201:
        SERVER.call("cancel_seek", TOKEN, id=response.json()["id"])
    if case.operation.path == "/v1/tournaments" and response.status_code == 201:
        SERVER.call("abort_tournament", TOKEN, id=response.json()["id"])


@schemathesis.hook
def filter_failure(_: HookContext, failure: Failure, case: Case[Any], response: Response) -> bool:
    return not fuzz_leniency.is_intended(failure, case, response)
