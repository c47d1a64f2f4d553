import fcntl
from collections.abc import Iterator
from pathlib import Path

import pytest
from installed import Kit, install
from server import Server, serving


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Starts the longest files first, so that the workers end together."""
    items.sort(key=lambda item: item.path.stem not in ("test_clients", "test_fuzz", "test_kits"))


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    with serving(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def home(tmp_path_factory: pytest.TempPathFactory, worker_id: str) -> Path:
    """Where the kits are installed, once for all workers."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    with (shared / "kits.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "kits").exists():
            install(shared / "kits")
            (shared / "kits/installed").touch()
    assert (shared / "kits/installed").exists(), "another worker failed to install the kits"
    return shared / "kits"


@pytest.fixture(params=["python", "asyncio", "typescript"])
def kit(request: pytest.FixtureRequest, home: Path) -> Kit:
    return Kit.named(request.param, home)
