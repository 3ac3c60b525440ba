import re
from pathlib import Path

import pytest

from knowledge.errors import GaiyaError
from workers.settings import UNPREFIXED, Settings, load_settings

ROOT = Path(__file__).parents[2]
CLEAN = "DISCORD_TOKEN=a.b.c\nGAIYA_DEVICE=cpu\nGAIYA_POLL_MINUTES=5\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.lower(),
        CLEAN.replace("cpu", "CPU"),
        CLEAN.replace("=", " = ").replace("\n", "  \n"),
        CLEAN.replace("a.b.c", '"Bot a.b.c"').replace("GAIYA", "export GAIYA"),
        CLEAN + "# 設定\nREDIS_URL=\nGAIYA_WEB_PORT=\n",
    ],
)
def test_env_files_as_people_save_them_read_alike(text):
    Path(".env").write_bytes(text.encode())
    settings = load_settings()
    assert (settings.require_token(), settings.device, settings.poll_minutes) == ("a.b.c", "cpu", 5)
    assert (settings.redis_url, settings.web_port) == (None, 8189)


def test_an_env_file_in_another_encoding_is_named():
    Path(".env").write_bytes(CLEAN.encode("utf-16"))
    with pytest.raises(GaiyaError, match=r"\.env is not UTF-8"):
        load_settings()


def test_empty_feeds_mean_none_and_unset_feeds_mean_the_packs(monkeypatch):
    assert load_settings().feeds == ()
    monkeypatch.setenv("GAIYA_FEEDS", " https://a.invalid/feed , https://b.invalid/feed,")
    assert load_settings().feeds == ("https://a.invalid/feed", "https://b.invalid/feed")
    monkeypatch.delenv("GAIYA_FEEDS")
    assert load_settings().feeds is None


@pytest.mark.parametrize(
    ("name", "value"), [("GAIYA_DEVICE", "tpu"), ("GAIYA_POLL_MINUTES", "0"), ("GAIYA_FEEDS", "x")]
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(GaiyaError, match=f"Bad setting {name}"):
        load_settings()


def test_the_status_page_needs_a_token_off_loopback():
    with pytest.raises(GaiyaError, match="GAIYA_WEB_TOKEN"):
        Settings(web_host="0.0.0.0").check_web()


@pytest.mark.parametrize("page", [".env.example", "docs/settings.md"])
def test_every_setting_is_documented_and_no_other(page):
    names = {name if name in UNPREFIXED else f"GAIYA_{name}" for name in map(str.upper, Settings.model_fields)}
    assert set(re.findall(r"GAIYA_[A-Z_]+|DISCORD_TOKEN|REDIS_URL", (ROOT / page).read_text("utf-8"))) == names
