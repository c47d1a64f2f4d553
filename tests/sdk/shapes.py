"""Answers as a later server might give them, and as much of one as the document declares."""

from collections.abc import Callable
from typing import Any

from spec import DOCUMENT

Object = dict[str, Any]
# Its inner names are those of tags, to mislead a reader that loses track of its depth.
NOVELTY = {"novelty": {"type": "new", "kind": "new", "game": "new", "items": [{"seq": None}]}}
# How a game, a level, a reason, an event and an effect are renamed, so that no client knows them.
NEWER = {
    "keyflower": "chess",
    "easy": "grandmaster",
    "completed": "exhausted",
    "match_started": "cards_dealt",
    "orchard.took": "orchard.picked",
}


def newer(answer: bytes) -> bytes:
    for known, unknown in NEWER.items():
        answer = answer.replace(f'"{known}'.encode(), f'"{unknown}'.encode())
    return answer


def answer_schema(name: str, value: Object) -> Object:
    operations = (it for path in DOCUMENT["paths"].values() for it in path.values())
    responses = next(it for it in operations if it["operationId"] == name)["responses"]
    status = str(value["status"]) if "code" in value else min(responses)
    schema: Object = next(iter(responses[status]["content"].values()))["schema"]
    return schema


def grown(name: str, answer: Any) -> Any:
    """With an unknown field in every object that may gain one."""

    def grow(value: Object, schema: Object) -> Object:
        return value if schema.get("additionalProperties") is False else NOVELTY | value

    return rewrite(answer, answer_schema(name, answer), grow)


def declared(name: str, answer: Any) -> Any:
    def prune(value: Object, schema: Object) -> Object:
        return {key: field for key, field in value.items() if key in schema["properties"]}

    return answer and rewrite(answer, answer_schema(name, answer), prune)


def rewrite(value: Any, schema: Object, change: Callable[[Object, Object], Object]) -> Any:
    if "$ref" in schema:
        schema = DOCUMENT["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    if tag := schema.get("discriminator"):
        variant = {"$ref": tag["mapping"][value[tag["propertyName"]]]}
        return rewrite(value, variant, change)
    if isinstance(value, list) and "items" in schema:
        return [rewrite(item, schema["items"], change) for item in value]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        inner = {key: rewrite(it, fields.get(key, {}), change) for key, it in value.items()}
        return change(inner, schema)
    return value
