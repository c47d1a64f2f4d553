"""The 3.0 document says what the 3.1 one does, and streams send the items that they declare."""

import json
from collections.abc import Iterator
from typing import Any

import pytest
from jsonschema_rs import Draft4Validator, Draft202012Validator
from spec import DOCUMENT, OPENAPI, OPERATIONS, SCHEMAS

OLDER = json.loads((OPENAPI / "openapi-3.0.json").read_text(encoding="utf-8"))


def verdicts(schema: dict[str, Any], value: Any) -> tuple[bool, bool]:
    return (
        Draft202012Validator({"allOf": [schema], "components": DOCUMENT["components"]}).is_valid(
            value
        ),
        Draft4Validator({"allOf": [schema], "components": OLDER["components"]}).is_valid(value),
    )


def test_both_have_the_same_operations_and_schemas() -> None:
    names = {it["operationId"] for path in OLDER["paths"].values() for it in path.values()}
    assert names == set(OPERATIONS)
    assert set(OLDER["components"]["schemas"]) == set(SCHEMAS)


def test_both_accept_every_example() -> None:
    checked = set()
    for name, operation in OPERATIONS.items():
        definition = operation.definition
        for body in (definition.get("requestBody", {}), *definition["responses"].values()):
            media = body.get("content", {}).get("application/json", {})
            if "example" in media:
                assert verdicts(media["schema"], media["example"]) == (True, True), name
                checked.add(name)
    assert "list_events" in checked


@pytest.mark.parametrize(
    "move",
    [
        {"color": "red"},
        {"type": "orchard.sell"},
        {"type": "orchard_sell", "color": "red"},
        {"type": "orchard.sells", "color": "red"},
        {"type": "orchard.end_turn", "color": "red"},
    ],
)
def test_both_refuse_a_move_with_the_wrong_tag(move: Any) -> None:
    assert verdicts({"$ref": "#/components/schemas/Move"}, move) == (False, False)


def events(text: str) -> Iterator[dict[str, str]]:
    for frame in text.split("\n\n"):
        event = dict(line.split(": ", 1) for line in frame.splitlines())
        if "data" in event:
            yield event


@pytest.mark.parametrize("name", ["stream_events", "stream_changes"])
def test_the_example_of_a_stream_has_each_event_that_it_declares(name: str) -> None:
    [media] = OPERATIONS[name].definition["responses"]["200"]["content"].values()
    item = media["x-itemSchema"]
    kinds = {it["properties"]["event"]["enum"][0]: it for it in item.get("oneOf", [item])}
    # Only a stream with no news has these.
    quiet = {"cursor", "heartbeat"}
    assert {event["event"] for event in events(media["example"])} | quiet == set(kinds) | quiet
    for event in events(media["example"]):
        assert verdicts(item, event) == (True, True)
        data = kinds[event["event"]]["properties"]["data"]["contentSchema"]
        assert verdicts(data, json.loads(event["data"])) == (True, True)


def test_each_line_of_the_bulk_export_is_the_item_that_it_declares() -> None:
    [media] = OPERATIONS["export_matches"].definition["responses"]["200"]["content"].values()
    lines = media["example"].splitlines()
    assert {verdicts(media["x-itemSchema"], json.loads(line)) for line in lines} == {(True, True)}
