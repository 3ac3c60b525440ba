import psutil
import pytest

from knowledge.errors import GaiyaError, UnavailableError
from workers.store import keys, server
from workers.store.connection import FORMAT_VERSION, connect
from workers.store.server import Server, managed_server, shared_server


@pytest.mark.parametrize("name", ["with space", "長い名前" * 15])
def test_data_outlives_the_server_whatever_the_folder_is_called(tmp_path, name):
    with managed_server(tmp_path / name) as url:
        connect(url).set("kept", "yes")
    assert not Server(tmp_path / name / "redis").answers()
    with managed_server(tmp_path / name) as url:
        assert connect(url).get("kept") == b"yes"


def test_the_last_user_stops_a_shared_server(tmp_path):
    with shared_server(tmp_path) as first:
        with shared_server(tmp_path) as second:
            assert second.url == first.url
        assert first.answers()
    assert not first.answers()


def test_a_killed_server_comes_back_with_every_write(tmp_path):
    with shared_server(tmp_path) as running:
        redis = connect(running.url)
        redis.set("kept", "yes")
        process = psutil.Process(redis.info()["process_id"])
        process.kill()
        process.wait()
        running.ensure_running()
        assert redis.get("kept") == b"yes"
        assert redis.config_get("port") == {"port": "0"}


def test_with_no_server_program_one_line_says_how_to_get_one(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(server.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(GaiyaError, match="apt install redis-server"):
        server.find_program()


def test_a_newer_format_is_refused(redis, redis_url):
    redis.set(keys.FORMAT, FORMAT_VERSION + 1)
    with pytest.raises(GaiyaError, match="upgrade Gaiya"):
        connect(redis_url)
    redis.delete(keys.FORMAT)


def test_an_unreachable_redis_is_named_without_its_password(tmp_path):
    with pytest.raises(UnavailableError, match="check REDIS_URL") as caught:
        connect(f"unix://:hunter2@{tmp_path}/nobody.sock")
    assert "hunter2" not in str(caught.value)
