"""Where the server, by contract, takes more or less than a schema can say.

Only the verdict on the request is waived. The answer must still be as documented.
"""

from __future__ import annotations

import re
from typing import Any

from schemathesis import Case, Response
from schemathesis.core.failures import AcceptedNegativeData, Failure
from schemathesis.openapi.checks import RejectedPositiveData
from spec import SCHEMAS

# Refusals that depend on the game, the match, another field or Unicode's tables.
DEPENDENT = [
    "a (name|reason|label) (cannot hold|needs a character|has 1 to)",
    "expected points|each seat gets|no table of this tournament",
    "as many rounds as its entrants|too few for|bots times legs|it takes at most",
    "hex digits, or `me`",
    "no cursor of (a player's changes|the activity)|does not have this cursor",
    "expected the `next_cursor`|a match or a player, not both|expected types such as",
    "^`(signing_key|signatures?|expected_seq|url|scope)`: ",
    "only the operator's reasons",
    "restored since this cursor",
    "^`until`: it is before `since`",
    "this player is (suspended|erased)",
    "no such (game|player)",
    "the latest rules of",
    r"is for \d to \d players",
    r"^`options\.\w+`: unknown field",
    "a (rated|private) match",
    "this match (has|is of)",
    "no seat was to move",
    "the (ledger|later tree) has only|this match is in the trees",
    "history does not have the match of this cursor",
    "you have several seats",
    "the last event is",
    "say which `seq` to wait past",
    r"format version \d+",
]


def has_null(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(has_null, value.values()))
    return value is None or (isinstance(value, list) and any(map(has_null, value)))


def has_unknown_option(body: object) -> bool:
    """The schema allows one, since a listing may show an old client a new game's options."""
    options = body.get("options", {}) if isinstance(body, dict) else {}
    return bool(set(options) - set(SCHEMAS["Options"]["properties"]))


def is_intended(failure: Failure, case: Case[Any], response: Response) -> bool:
    if isinstance(failure, RejectedPositiveData) and response.status_code == 422:
        problem = response.json()
        is_dependent = any(re.search(reason, problem["detail"]) for reason in DEPENDENT)
        is_about_play = problem["code"] in ("illegal_move", "idempotency_key_reused")
        return is_dependent or is_about_play or has_unknown_option(case.body)
    if isinstance(failure, AcceptedNegativeData):
        # A broken export is not refused but found invalid.
        if case.operation.path == "/v1/verifications":
            # Its `cursor` is no part of the proof, and is not read.
            is_cursor = isinstance(case.body, dict) and not isinstance(
                case.body.get("cursor", ""), str
            )
            return response.json()["valid"] is False or has_null(case.body) or is_cursor
        # An index past the end lists nothing, even one too large for a client's integers.
        if case.operation.path == "/v1/ledger/leaves" and str(case.query.get("from")).isdigit():
            return bool(response.json()["items"] == [])
        # A null field and an empty cursor are absent ones.
        resumed_from = response.request.headers.get("Last-Event-ID")
        return has_null(case.body) or "" in (case.query.get("cursor"), resumed_from)
    return False
