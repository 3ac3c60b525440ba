import zlib

import msgspec
import pytest
from msgspec.structs import replace

from knowledge.stories import Reader
from tests.publisher import GIANTS, HAWKS, TIGERS, item
from workers.store import keys
from workers.store.news import NewsLog

CORRECTED = TIGERS[0], TIGERS[1].replace("3―2", "4―2")


class Index(dict):
    changes = 0

    def add(self, story):
        self[story.feed, story.article.id] = story.article.title, story.article.body
        self.changes += 1

    def remove(self, feed, article_id):
        del self[feed, article_id]
        self.changes += 1


@pytest.fixture
def index():
    return Index()


def commands_run(redis):
    return redis.info("stats")["total_commands_processed"]


def test_an_index_follows_additions_edits_and_expiry(room, index):
    for text in (TIGERS, CORRECTED):
        room.publish(item(*text, guid="a:b"))
        assert room.news.sync(index)
        assert list(index.values()) == [text]
    room.wait(days=401)
    room.news.sync(index)
    assert index == {}


@pytest.mark.parametrize("items", [[], [item(*TIGERS)]], ids=["empty", "filled"])
def test_with_nothing_new_a_sync_is_one_command(room, index, items):
    room.publish(*items)
    room.news.sync(index)
    before = commands_run(room.redis)
    room.news.sync(index, 100)
    assert commands_run(room.redis) - before == 2  # The other is the count itself.


@pytest.mark.parametrize("trimmed", [False, True])
def test_a_bounded_sync_catches_up_in_steps(room, index, trimmed):
    room.news.sync(index)
    room.publish(*(item(f"阪神が{n}連勝") for n in range(120)))
    if trimmed:
        room.redis.xtrim(keys.NEWS_LOG, 5, approximate=False)
    sizes = [0]
    while not room.news.sync(index, 10):
        sizes.append(len(index))
    assert len(index) == 120
    assert 0 < sizes[1] < 30
    first = Index()
    assert NewsLog(room.redis).sync(first, 10)
    assert first == index


def test_a_reader_that_lost_its_place_redoes_only_what_differs(room, index):
    room.publish(item(*TIGERS, guid="1"), item(*GIANTS))
    room.news.sync(index)
    room.publish(item(*CORRECTED, guid="1"), item(*HAWKS))
    room.redis.xtrim(keys.NEWS_LOG, 1, approximate=False)
    room.news.sync(index)
    assert (set(index.values()), index.changes) == ({CORRECTED, GIANTS, HAWKS}, 4)


def test_a_flush_and_a_restore_with_no_log_are_both_noticed(room, index):
    room.publish(item(*TIGERS))
    backup = room.redis.dump(keys.STORIES)
    room.news.sync(index)
    room.redis.flushall()
    room.news.sync(index)
    assert index == {}
    room.redis.restore(keys.STORIES, 0, backup)
    room.redis.delete(keys.NEWS_LOG)
    room.news.sync(index)
    assert list(index.values()) == [TIGERS]


def test_the_log_is_bounded(room):
    with room.redis.pipeline() as pipeline:
        for _ in range(21_000):
            pipeline.xadd(keys.NEWS_LOG, {"story": ""})
        pipeline.execute()
    room.publish(item(*TIGERS))
    assert room.redis.xlen(keys.NEWS_LOG) < 20_500


@pytest.mark.parametrize("by_command", [True, False])
@pytest.mark.parametrize("inner", [True, False])
def test_an_analysis_of_another_shape_is_redone_from_the_article(room, index, caplog, by_command, inner):
    room.publish(item(*TIGERS))
    story, (stored,) = room.only_story(), room.news.stored()
    foreign = msgspec.msgpack.encode(["another", "release"])
    analysis = msgspec.msgpack.encode(replace(story, packed=zlib.compress(foreign))) if inner else foreign
    room.news.rewrite(stored, replace(stored, analysis=analysis, shape=0))
    room.news.sync(index)
    assert index == {}
    assert "gaiya reanalyse" in caplog.text
    upgraded = room.worker()
    upgraded.reanalyse() if by_command else upgraded.poll_due(room.now)
    room.news.sync(index)
    assert (list(index.values()), room.only_story()) == ([TIGERS], story)
    assert upgraded.reanalyse() == {"same": 1}


def test_reanalysis_does_not_undo_an_edit_made_meanwhile(room, monkeypatch):
    room.publish(item(*TIGERS, guid="1"))
    read = Reader.read

    def read_while_it_is_edited(self, article, **options):
        monkeypatch.setattr(Reader, "read", read)
        room.publish(item(*CORRECTED, guid="1"))
        return replace(read(self, article, **options), terms="new")

    monkeypatch.setattr(Reader, "read", read_while_it_is_edited)
    room.worker().reanalyse()
    assert room.texts() == {CORRECTED}
