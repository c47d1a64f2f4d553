"""Makes each call that it reads through the generated Python client: see `clients.py`."""

import importlib
import json
import keyword
import sys
import typing
from typing import Any

import attrs
from kharman_client import AuthenticatedClient, Client
from kharman_client.unknown import Unknown


def keep_typed(value: object) -> None:
    """Drops the JSON that was carried along but not decoded into a model's own fields."""
    if isinstance(value, Unknown):
        value.clear()
        return
    assert not isinstance(value, dict), f"not decoded: {value}"
    if isinstance(value, list):
        for item in value:
            keep_typed(item)
    elif attrs.has(type(value)):
        fields = attrs.asdict(typing.cast(attrs.AttrsInstance, value), recurse=False)
        unknown = fields.pop("additional_properties", None)
        # A model without fields is a map.
        if fields and unknown:
            unknown.clear()
        keep_typed(list(fields.values()))


def answer(call: dict[str, Any], client: Client | AuthenticatedClient) -> Any:
    operation = importlib.import_module(f"kharman_client.api.{call['tag']}.{call['name']}")
    params = call["path_params"] | call["query"] | call["header"]
    arguments = {name.lower().replace("-", "_"): value for name, value in params.items()}
    arguments = {name + "_" * keyword.iskeyword(name): it for name, it in arguments.items()}
    if "body" in call:
        hint = typing.get_type_hints(operation.sync_detailed)["body"]
        model = next(iter(typing.get_args(hint)), hint)
        arguments["body"] = model.from_dict(call["body"])
    parsed = operation.sync_detailed(client=client, **arguments).parsed
    keep_typed(parsed)
    return parsed and parsed.to_dict()


def main() -> None:
    url = sys.argv[1]
    clients: dict[str | None, Client | AuthenticatedClient] = {None: Client(url)}
    for line in sys.stdin:
        call = json.loads(line)
        token = call.get("token")
        if token not in clients:
            clients[token] = AuthenticatedClient(url, token)
        print(json.dumps(answer(call, clients[token])), flush=True)


if __name__ == "__main__":
    main()
