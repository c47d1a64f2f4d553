"""The document breaks the last release's only where the changelog gives the upgrade step."""

import copy
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from spec import DOCUMENT, ROOT

LAST_RELEASE = "4b44135"
REDOCLY = Path(__file__).parent / "node_modules/.bin/redocly"
OFFLINE = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}


def schemas(document: Any) -> Any:
    return document["components"]["schemas"]


def without_new_games(revision: Any, released: Any) -> Any:
    """A new game adds to the unions, but an old client meets that only by asking for the game."""
    revision = copy.deepcopy(revision)
    games = schemas(released)["View"]["discriminator"]["mapping"]
    for union in (schemas(revision)[name] for name in ("Move", "View", "Effect")):
        mapping = union["discriminator"]["mapping"]
        for tag in [tag for tag in mapping if tag.partition(".")[0] not in games]:
            union["oneOf"].remove({"$ref": mapping.pop(tag)})
    return revision


@dataclass(frozen=True, order=True)
class Break:
    what: str
    # The changelog may name any one of these.
    names: tuple[str, ...]


def routes(document: Any) -> Iterator[tuple[str, Any]]:
    for path, item in document["paths"].items():
        yield from ((f"{method.upper()} {path}", it) for method, it in item.items())


def defaults(value: Any, place: str = "") -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            name = item.get("name", "") if isinstance(item, dict) else ""
            yield from defaults(item, f"{place}/{name}")
    elif isinstance(value, dict):
        if "type" in value and "default" in value:
            yield f"default {value['default']} at {place}"
        for key, item in value.items():
            yield from defaults(item, f"{place}/{key}")


def promises(document: Any) -> Iterator[Break]:
    """What Redocly does not compare. Schemas and tags name a client's classes and modules."""
    for status, code in re.findall(r"- (\d{3}) `(\w+)`", json.dumps(schemas(document))):
        yield Break(f"gone: error {status} `{code}`", (code,))
    for name, schema in schemas(document).items():
        for promise in (f"schema {name}", *defaults(schema, name)):
            yield Break(f"gone: {promise}", (name,))
    for route, operation in routes(document):
        for promise in (f"tag {operation['tags'][0]}", *defaults(operation)):
            yield Break(f"gone: {promise} of {route}", (route,))


def owners(pointer: str, document: Any) -> tuple[str, ...]:
    """The schema or the routes that a JSON pointer leads into."""
    match [it.replace("~1", "/") for it in pointer.split("/")[1:]]:
        case ["components", "schemas", name, *_]:
            return (name,)
        case ["paths", path, method, *_]:
            return (f"{method.upper()} {path}",)
        case ["paths", path]:
            return tuple(f"{method.upper()} {path}" for method in document["paths"][path])
    return ()


def is_one_error_less(verdict: Any) -> bool:
    """Redocly counts that as a break, but no program needs a route to fail."""
    rule: str = verdict["ruleId"]
    status: str = verdict["location"]["pointer"].rpartition("/")[2]
    return rule == "response-removed" and status.startswith(("4", "5"))


def breaks(released: Any, revision: Any, folder: Path) -> set[Break]:
    (folder / "released.json").write_text(json.dumps(released))
    # Redocly would take a new path for a removed one that was renamed.
    old_paths = {path: it for path, it in revision["paths"].items() if path in released["paths"]}
    compared = without_new_games(revision | {"paths": old_paths}, released)
    (folder / "revision.json").write_text(json.dumps(compared))
    command = [str(REDOCLY), "diff", "released.json", "revision.json"]
    command += ["--format=json", "--fail-on=none"]
    report = json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | OFFLINE))
    verdicts = [it for change in report["changes"] for it in change["verdicts"]]
    return (set(promises(released)) - set(promises(revision))) | {
        Break(f"{it['ruleId']}: {it['message']}", owners(it["location"]["pointer"], released))
        for it in verdicts
        if it["impact"] == "major" and not is_one_error_less(it)
    }


def announced(changelog: str, version: str) -> set[str]:
    """What the tables of breaks since a version name in the first cell of a row that has a step."""
    since, heading, _ = changelog.partition(f"\n## {version}\n")
    assert heading, f"the changelog has no release {version}"
    rows = [line.split("|")[1:-1] for line in since.splitlines() if line.startswith("|")]
    places = (where for where, _, _, step in rows if step.strip())
    return {name for where in places for name in re.findall(r"`([^`]+)`", where)}


def unannounced(found: set[Break], changelog: str, version: str) -> list[Break]:
    named = announced(changelog, version)
    return sorted(it for it in found if named.isdisjoint(it.names))


def test_the_changelog_gives_the_step_for_each_break(tmp_path: Path) -> None:
    show = ["git", "show", f"{LAST_RELEASE}:openapi/openapi.json"]
    released = json.loads(subprocess.check_output(show, cwd=ROOT))
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    found = breaks(released, DOCUMENT, tmp_path)
    assert unannounced(found, changelog, released["info"]["version"]) == []


def add_move(document: Any, tag: str) -> None:
    reference = "#/components/schemas/NewMove"
    schemas(document)["NewMove"] = {"properties": {"type": {"type": "string", "enum": [tag]}}}
    schemas(document)["Move"]["oneOf"].append({"$ref": reference})
    schemas(document)["Move"]["discriminator"]["mapping"][tag] = reference


def replace(old: str, new: str) -> Callable[[Any], object]:
    return lambda it: it.update(json.loads(json.dumps(it).replace(old, new)))


# Each change, by how its break is worded and by what the changelog must name.
BREAKING: dict[tuple[str, str], Callable[[Any], object]] = {
    ("path-removed", "GET /v1/games"): lambda it: it["paths"].pop("/v1/games"),
    ("operation-id-changed", "GET /v1/keys"): replace('"list_keys"', '"keys"'),
    ("property-removed", "OrchardGrower"): (
        lambda it: schemas(it)["OrchardGrower"]["properties"].pop("hand")
    ),
    ("required-properties-added", "MoveRequest"): (
        lambda it: schemas(it)["MoveRequest"]["required"].append("seat")
    ),
    ("schema-type-changed", "Token"): lambda it: schemas(it)["Token"].update(type="integer"),
    ("schema-combinator-changed", "Move"): lambda it: add_move(it, "orchard.prune"),
    ("gone: schema", "OrchardSellMove"): replace("OrchardSellMove", "OrchardSaleMove"),
    ("gone: error 409", "stale_seq"): replace("stale_seq", "old_seq"),
    ("gone: tag", "GET /healthz"): lambda it: it["paths"]["/healthz"]["get"].update(tags=["up"]),
    ("gone: default 100 ", "GET /v1/leaderboards/{game}"): (
        replace('"default": 100,', '"default": 10,')
    ),
}


def test_each_breaking_change_is_caught(tmp_path: Path) -> None:
    revision = copy.deepcopy(DOCUMENT)
    for change in BREAKING.values():
        change(revision)
    found = breaks(DOCUMENT, revision, tmp_path)
    for wording, name in BREAKING:
        assert any(it.what.startswith(wording) and name in it.names for it in found), wording


@pytest.mark.parametrize(
    ("changelog", "passes"),
    [
        ("| `GET /a`, `GET /b` | Was | Is | Do this |\n## 1.0\n", True),
        ("| `GET /a` | Was | Is | |\n## 1.0\n", False),
        ("| `GET /ab` | Was `GET /a` | Is | Do this |\n## 1.0\n", False),
        ("- `GET /a` is better\n## 1.0\n", False),
        ("\n## 1.0\n| `GET /a` | Was | Is | Do this |\n", False),
    ],
    ids=["a row", "no step", "another route", "no row", "an earlier release"],
)
def test_only_a_new_row_with_a_step_passes_a_break(changelog: str, passes: bool) -> None:
    found = Break("operation-removed", ("GET /a",))
    assert unannounced({found}, changelog, "1.0") == ([] if passes else [found])


def test_a_new_field_and_a_new_game_break_nothing(tmp_path: Path) -> None:
    revision = copy.deepcopy(DOCUMENT)
    schemas(revision)["Match"]["properties"]["watchers"] = {"type": "integer"}
    add_move(revision, "backgammon.roll")
    assert breaks(DOCUMENT, revision, tmp_path) == set()
