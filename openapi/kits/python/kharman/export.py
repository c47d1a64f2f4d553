"""Reads an export to the same objects as `Export.from_dict`, several times faster.

The generated reader ignores discriminators: for each event, and again for its move, it imports
every member of the union and tries them in turn. This one goes straight to the class that `type`
names, so it has to fill in the two classes that hold those unions itself.
"""

from functools import cache
from typing import Any, get_args, get_type_hints

from kharman_client import models
from kharman_client.models import Export, ExportedEvent, MovePlayedEventData
from kharman_client.types import UNSET, Unset


def read_export(source: dict[str, Any]) -> Export:
    export = Export.from_dict(source | {"events": []})
    export.events = [_read_event(event) for event in source["events"]]
    return export


def _read_event(source: dict[str, Any]) -> ExportedEvent:
    rest = dict(source)
    try:
        data = _read_data(rest.pop("data"))
    except KeyError:
        # Such as a type that is newer than this kit. The generated reader has the last word.
        return ExportedEvent.from_dict(source)
    event = ExportedEvent(at=rest.pop("at"), data=data, hash_=rest.pop("hash"), seq=rest.pop("seq"))
    event.additional_properties = rest
    return event


def _read_data(source: dict[str, Any]) -> Any:
    rest = dict(source)
    member = _members(ExportedEvent, "data")[rest.pop("type")]
    if member is not MovePlayedEventData:
        return member.from_dict(source)
    if (move := rest.pop("move", UNSET)) is not UNSET:
        move = _members(MovePlayedEventData, "move")[move["type"]].from_dict(move)
    played = MovePlayedEventData(seat=rest.pop("seat"), move=move)
    played.additional_properties = rest
    return played


@cache
def _members(model: type, field: str) -> dict[str, Any]:
    """The classes that a field may hold, by their `type`. A new game needs no change here."""

    def choices(owner: type, name: str) -> tuple[Any, ...]:
        return get_args(get_type_hints(owner, localns=vars(models))[name])

    members = (member for member in choices(model, field) if member is not Unset)
    return {tag: member for member in members for tag in choices(member, "type_")}
