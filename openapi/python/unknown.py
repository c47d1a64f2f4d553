"""What a server may send that is newer than this client. It is copied into `kharman_client`."""

from functools import cache
from importlib import import_module
from typing import Any

import attrs


class UnknownValue(str):
    """A value that its enum lacks, such as a new reason or level. It equals the server's text."""

    def __repr__(self) -> str:
        return f"UnknownValue({super().__repr__()})"


class Unknown(dict[str, Any]):
    """The JSON of a view, move, event or effect that has no class here. A move can be sent back."""

    def __getattr__(self, name: str) -> Any:
        """Code that asks any variant for its `type_` or its `game` then works on this one too."""
        try:
            return self[name.removesuffix("_")]
        except KeyError:
            raise AttributeError(name) from None

    def __repr__(self) -> str:
        return f"Unknown({super().__repr__()})"

    def to_dict(self) -> dict[str, Any]:
        return dict(self)


def read_variant(source: Any, members: str) -> Any:
    """Reads an object as the one of the classes named in `members` that has its tag."""
    if not isinstance(source, dict):
        return source
    tag, classes = _by_tag(members)
    member = classes.get(source[tag])
    return member.from_dict(source) if member else Unknown(source)


@cache
def _by_tag(members: str) -> tuple[str, dict[Any, Any]]:
    """The tag is the one field that has a text as its default in every member."""
    models = import_module("kharman_client.models")
    classes = [getattr(models, name) for name in members.split()]
    texts = [
        {it.name for it in attrs.fields(cls) if isinstance(it.default, str)} for cls in classes
    ]
    [tag] = set.intersection(*texts)
    return tag.removesuffix("_"), {attrs.fields_dict(cls)[tag].default: cls for cls in classes}
