"""The committed OpenAPI document, and where things are."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
OPENAPI = ROOT / "openapi"
DOCUMENT = json.loads((OPENAPI / "openapi.json").read_text(encoding="utf-8"))
SCHEMAS = DOCUMENT["components"]["schemas"]


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    definition: dict[str, Any]

    def place(self, params: dict[str, Any], where: str) -> dict[str, Any]:
        """Those of `params` that go in the path, the query or the header."""
        declared = self.definition.get("parameters", [])
        names = {it["name"] for it in declared if it["in"] == where}
        return {name: value for name, value in params.items() if name in names}


OPERATIONS = {
    definition["operationId"]: Operation(method.upper(), path, definition)
    for path, item in DOCUMENT["paths"].items()
    for method, definition in item.items()
}


def tags(union: str) -> set[str]:
    return set(SCHEMAS[union]["discriminator"]["mapping"])
