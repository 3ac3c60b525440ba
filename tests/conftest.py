import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from workers.store.connection import connect
from workers.store.server import managed_server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path):
    """No test reads the developer's settings or reaches an outside host."""
    for name in list(os.environ):
        if name.upper().startswith("GAIYA_") or name.upper() in ("DISCORD_TOKEN", "REDIS_URL"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GAIYA_FEEDS", "")
    monkeypatch.setenv("GAIYA_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def redis_url():
    with tempfile.TemporaryDirectory() as folder, managed_server(Path(folder)) as url:
        yield url


@pytest.fixture
def redis(redis_url):
    """A client of a real, empty Redis. It returns bytes."""
    with connect(redis_url) as client:
        client.flushall()
        yield client
