from collections.abc import Iterator
from pathlib import Path

import pytest
from server import Server, serving


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Starts the longest test first, so that both workers end together."""
    items.sort(key=lambda item: item.path.name != "test_fuzz.py")


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    with serving(tmp_path) as running:
        yield running
