"""The Python kit reads an export as the generated client does, without its search of each union."""

import json
from collections.abc import Iterator
from typing import Any

import pytest
from kharman import Kharman
from kharman.export import _members, read_export
from kharman_client.models import Export, ExportedEvent, MovePlayedEventData
from proxy import Reply, proxy
from server import Server
from shapes import NOVELTY, grown
from spec import ROOT, SCHEMAS

LINES = (ROOT / "tests/fixtures/v2/exports.ndjson").read_bytes()
EXPORTS = [json.loads(line) for line in LINES.splitlines()]


def with_data(data: dict[str, Any]) -> dict[str, Any]:
    return {**EXPORTS[0], "events": [EXPORTS[0]["events"][0] | {"data": data}]}


def samples() -> Iterator[dict[str, Any]]:
    yield from EXPORTS
    yield from (grown("export_match", export) for export in EXPORTS)
    yield with_data({"type": "move_played", "seat": 0} | NOVELTY)


def test_it_gives_the_generated_objects_and_loses_nothing() -> None:
    for source in samples():
        export = read_export(source)
        assert export == Export.from_dict(source)
        assert export.to_dict() == source


def test_it_tries_no_union_member_by_member(
    server: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delattr(ExportedEvent, "from_dict")
    monkeypatch.delattr(MovePlayedEventData, "from_dict")
    answers = iter([Reply(200, LINES), Reply(200, b"")])
    with proxy(server, lambda _: next(answers)) as url, Kharman(url) as kit:
        assert [export.to_dict() for export in kit.exports()] == EXPORTS


@pytest.mark.parametrize(
    ("model", "field", "union"),
    [(ExportedEvent, "data", "EventData"), (MovePlayedEventData, "move", "Move")],
)
def test_it_knows_the_class_of_every_type(model: type, field: str, union: str) -> None:
    found = {tag: it.__name__ for tag, it in _members(model, field).items()}
    mapping = SCHEMAS[union]["discriminator"]["mapping"]
    assert found == {tag: target.rpartition("/")[2] for tag, target in mapping.items()}


def test_it_fills_in_every_field_of_the_classes_that_it_builds() -> None:
    """If this fails, teach `kharman/export.py` the new field."""
    assert set(SCHEMAS["ExportedEvent"]["properties"]) == {"at", "data", "hash", "seq"}
    assert set(SCHEMAS["MovePlayedEventData"]["properties"]) == {"type", "seat", "move"}


@pytest.mark.parametrize(
    "data",
    [
        {"type": "new"},
        {"type": "move_played", "seat": 0, "move": {"type": "new"}},
        {"type": "move_played", "seat": 0, "move": {"type": "orchard.take"}},
        {"type": "move_played", "seat": 0, "move": {"type": "orchard.take", "color": "new"}},
        {"type": "move_played"},
    ],
)
def test_it_refuses_what_the_generated_client_refuses(data: dict[str, Any]) -> None:
    for read in (Export.from_dict, read_export):
        with pytest.raises((KeyError, TypeError)):
            read(with_data(data))
