"""The document breaks no client that was generated from `baseline.json`."""

import copy
import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from spec import DOCUMENT, OPENAPI

REDOCLY = Path(__file__).parent / "node_modules/.bin/redocly"
OFFLINE = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}


def schemas(document: Any) -> Any:
    return document["components"]["schemas"]


def without_new_games(revision: Any, baseline: Any) -> Any:
    """A new game adds to the unions, but an old client meets that only by asking for the game."""
    revision = copy.deepcopy(revision)
    games = schemas(baseline)["View"]["discriminator"]["mapping"]
    for union in (schemas(revision)[name] for name in ("Move", "View", "Effect")):
        mapping = union["discriminator"]["mapping"]
        for tag in [tag for tag in mapping if tag.partition(".")[0] not in games]:
            union["oneOf"].remove({"$ref": mapping.pop(tag)})
    return revision


def breakage(baseline: Any, revision: Any, folder: Path) -> str:
    """What the revision breaks, or nothing."""
    # Redocly compares what is sent, but a schema's name is also a class's.
    if gone := sorted(set(schemas(baseline)) - set(schemas(revision))):
        return f"schemas are gone: {gone}"
    (folder / "baseline.json").write_text(json.dumps(baseline))
    (folder / "revision.json").write_text(json.dumps(without_new_games(revision, baseline)))
    command = [str(REDOCLY), "diff", "baseline.json", "revision.json", "--fail-on=major"]
    env = os.environ | OFFLINE
    diff = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    return diff.stdout + diff.stderr if diff.returncode else ""


def test_nothing_in_the_baseline_is_broken(tmp_path: Path) -> None:
    baseline = json.loads((OPENAPI / "baseline.json").read_text(encoding="utf-8"))
    broken = breakage(baseline, DOCUMENT, tmp_path)
    assert not broken, broken


def add_move(document: Any, tag: str) -> None:
    reference = "#/components/schemas/NewMove"
    schemas(document)["NewMove"] = {"properties": {"type": {"type": "string", "enum": [tag]}}}
    schemas(document)["Move"]["oneOf"].append({"$ref": reference})
    schemas(document)["Move"]["discriminator"]["mapping"][tag] = reference


def rename_a_move(document: Any) -> None:
    document.update(json.loads(json.dumps(document).replace("OrchardSellMove", "OrchardSaleMove")))


BREAKING: dict[str, Callable[[Any], object]] = {
    "path-removed": lambda it: it["paths"].pop("/v1/keys"),
    "operation-id-changed": lambda it: it["paths"]["/v1/keys"]["get"].update(operationId="keys"),
    "property-removed": lambda it: schemas(it)["OrchardGrower"]["properties"].pop("hand"),
    "required-properties-added": lambda it: schemas(it)["MoveRequest"]["required"].append("seat"),
    "schema-type-changed": lambda it: schemas(it)["Token"].update(type="integer"),
    "schema-combinator-changed": lambda it: add_move(it, "orchard.prune"),
    "schemas are gone": rename_a_move,
}


@pytest.mark.parametrize("finding", BREAKING)
def test_a_breaking_change_is_caught(finding: str, tmp_path: Path) -> None:
    revision = copy.deepcopy(DOCUMENT)
    BREAKING[finding](revision)
    assert finding in breakage(DOCUMENT, revision, tmp_path)


def test_a_new_field_and_a_new_game_break_nothing(tmp_path: Path) -> None:
    revision = copy.deepcopy(DOCUMENT)
    schemas(revision)["Match"]["properties"]["watchers"] = {"type": "integer"}
    add_move(revision, "backgammon.roll")
    assert breakage(DOCUMENT, revision, tmp_path) == ""
