import gzip

import pytest

from knowledge.errors import GaiyaError
from knowledge.sample import SAMPLE_NEWS
from tests.fakes import NOW, deliver, make_turn, stored_anywhere
from workers.dialogue.records import Reply
from workers.ingestion import Ingestion
from workers.records import ChannelSettings, Result
from workers.settings import Settings
from workers.store import backup, keys
from workers.store.feeds import FeedStore
from workers.store.idle import IdleTimers
from workers.store.news import NewsLog
from workers.store.servers import Servers
from workers.store.turns import TurnQueue


def contents(redis):
    stories = sorted(NewsLog(redis).stories(), key=lambda story: story.article.id)
    idle = IdleTimers(redis)
    return stories, Servers(redis).channels("s"), FeedStore(redis).states("s"), idle.told("c"), idle.state("c")


@pytest.fixture
def saved(redis, tmp_path):
    Ingestion(redis, Settings()).ingest(str(SAMPLE_NEWS), NOW)
    Servers(redis).configure("s", "c", ChannelSettings(idle=True, teams=("tigers",)), NOW)
    FeedStore(redis).add("s", "https://example.com/feed", NOW)
    TurnQueue(redis).volunteer(make_turn("ひみつ"), Result("idle", Reply("answer", "ひみつ", events=("game",))))
    deliver(redis)
    backup.back_up(redis, tmp_path / "backup")
    return tmp_path / "backup"


def test_a_backup_keeps_settings_feeds_news_and_delivery_records_but_no_chat(redis, saved):
    before = contents(redis)
    assert all(before)
    redis.flushall()
    Servers(redis).configure("other", "x", ChannelSettings(), NOW)
    backup.restore(redis, saved)
    assert contents(redis) == before
    assert Servers(redis).channels("other") == {}
    assert redis.ttl(keys.told("c")) > 0
    assert not stored_anywhere(redis, "ひみつ")
    assert saved.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-20], lambda b: b"", lambda b: b"text", lambda b: gzip.compress(b"{}")]
)
def test_a_damaged_backup_changes_nothing(redis, saved, damage):
    before = sorted(redis.keys()), contents(redis)
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(GaiyaError, match="not a whole Gaiya backup"):
        backup.restore(redis, saved)
    assert (sorted(redis.keys()), contents(redis)) == before


def test_a_backup_from_a_newer_release_is_refused(redis, tmp_path, monkeypatch):
    monkeypatch.setattr(backup, "FORMAT_VERSION", 99)
    backup.back_up(redis, tmp_path / "backup")
    with pytest.raises(GaiyaError, match="upgrade Gaiya"):
        backup.restore(redis, tmp_path / "backup")
