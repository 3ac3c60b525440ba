"""The analysed articles, and the log of changes by which each worker keeps its index level with them.

The hash of stories is the truth. The log only names the keys that changed, so it can be short: a reader that no
longer finds its place in it, because it was trimmed, flushed or restored, compares its index with the hash instead.
"""

import logging
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace
from redis import Redis

from knowledge.articles import Article
from knowledge.reading.records import Account
from knowledge.stories import Story, unpack
from workers.store import keys

log = logging.getLogger(__name__)

LOG_LENGTH = 20_000
PAGE = 200  # Stories in one command, so that no client ever waits long behind ours.

# Every script that changes a story begins with this. Its first three keys are fixed.
SCRIPT_HEAD = f"""
local stories, log, times = unpack(KEYS)
local function changed(key) redis.call('XADD', log, 'MAXLEN', '~', {LOG_LENGTH}, '*', 'story', key) end
"""
SCRIPT_KEYS = keys.STORIES, keys.NEWS_LOG, keys.STORY_TIMES

_REWRITE = f"""{SCRIPT_HEAD}
if redis.call('HGET', stories, ARGV[1]) ~= ARGV[2] then return 0 end
redis.call('HSET', stories, ARGV[1], ARGV[3])
changed(ARGV[1])
return 1
"""

SHAPE = zlib.crc32(msgspec.json.encode(msgspec.json.schema(tuple[Story, Account])))  # Of this release's analysis.

_NO_ARTICLE = Article("", "", "", datetime.fromtimestamp(0, UTC))
_decode_story = msgspec.msgpack.Decoder(Story).decode


class Index(Protocol):
    def add(self, story: Story) -> object: ...
    def remove(self, feed: str, article_id: str) -> object: ...


class Stored(msgspec.Struct, frozen=True):
    """A story in Redis. The analysis is sealed apart, so the article opens whatever shape a release gives that."""

    feed: str
    announce: bool
    article: Article
    analysis: bytes
    shape: int

    @classmethod
    def of(cls, story: Story) -> "Stored":
        analysis = msgspec.msgpack.encode(replace(story, article=_NO_ARTICLE))
        return cls(story.feed, story.announce, story.article, analysis, SHAPE)

    @property
    def key(self) -> str:
        return story_key(self.feed, self.article.id)

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)

    def story(self) -> Story | None:
        """None if another release wrote the analysis in a shape that this one cannot read."""
        try:
            story = _decode_story(self.analysis)
            if self.shape != SHAPE:
                unpack(story.packed)  # Fail now, and not in the middle of a turn.
        except (msgspec.DecodeError, zlib.error):
            return None
        return replace(story, article=self.article)


_decode_stored = msgspec.msgpack.Decoder(Stored).decode


def story_key(feed: str, article_id: str) -> str:
    return f"{feed}:{article_id}"


@dataclass
class _Comparison:
    """A pass over all stories, which may take several calls."""

    unmet: set[bytes]  # Indexed, and not yet found in the store.
    cursor: int | None = 0  # None once every story has been met.


class NewsLog:
    """One instance keeps one index level."""

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._rewrite = redis.register_script(_REWRITE)
        self._indexed: dict[bytes, int] = {}  # A checksum for each key, so that a comparison redoes only what differs.
        self._place = b""  # The last entry replayed.
        self._comparison: _Comparison | None = None
        self._loaded = self._warned = False

    def count(self) -> int:
        return int(self._redis.hlen(keys.STORIES))

    def get(self, feed: str, article_id: str) -> Stored | None:
        record = self._redis.hget(keys.STORIES, story_key(feed, article_id))
        return _decode_stored(record) if record else None

    def stored(self) -> Iterator[Stored]:
        """Every story once, in no order, with its analysis unopened."""
        met = set()
        for key, record in self._redis.hscan_iter(keys.STORIES, count=PAGE):
            if key not in met:
                met.add(key)
                yield _decode_stored(record)

    def stories(self) -> Iterator[Story]:
        return (story for stored in self.stored() if (story := self._opened(stored)) is not None)

    def rewrite(self, old: Stored, new: Stored) -> bool:
        """Replace a story, unless nothing differs or it has been edited or removed since `old` was read."""
        return new != old and bool(self._rewrite(SCRIPT_KEYS, [old.key, old.encode(), new.encode()]))

    def sync(self, index: Index, most: int | None = None) -> bool:
        """Apply about `most` changes, or all, and say whether that was the last. The first call always loads all."""
        if not self._loaded:
            self._start_comparison()
            most = None
        while not (level := self._step(index, most or PAGE)) and most is None:
            pass
        self._loaded = True
        return level

    def _step(self, index: Index, most: int) -> bool:
        if self._comparison:
            self._compare(index, self._comparison, most)
            return False
        entries = self._redis.xrange(keys.NEWS_LOG, self._place, count=most + 1)
        if not entries or entries[0][0] != self._place:
            self._start_comparison()
            return self._step(index, most)
        if changed := list(dict.fromkeys(fields[b"story"] for _, fields in entries[1:])):
            for key, record in zip(changed, self._redis.hmget(keys.STORIES, changed), strict=True):
                self._apply(index, key, record)
            self._place = entries[-1][0]
        return len(entries) <= most

    def _start_comparison(self) -> None:
        # The place is taken first, so that whatever changes during the pass is replayed after it. An empty log gets
        # an entry that names no story, or a later flush or restore would leave no trace.
        newest = self._redis.xrevrange(keys.NEWS_LOG, count=1)
        self._place = newest[0][0] if newest else self._redis.xadd(keys.NEWS_LOG, {"story": ""})
        self._comparison = _Comparison(set(self._indexed))

    def _compare(self, index: Index, comparison: _Comparison, most: int) -> None:
        if comparison.cursor is not None:
            cursor, records = self._redis.hscan(keys.STORIES, comparison.cursor, count=most)
            for key, record in records.items():
                self._apply(index, key, record)
            comparison.unmet.difference_update(records)
            comparison.cursor = cursor or None
        if comparison.cursor is None:
            for _ in range(min(most, len(comparison.unmet))):
                self._apply(index, comparison.unmet.pop(), None)
            self._comparison = comparison if comparison.unmet else None

    def _apply(self, index: Index, key: bytes, record: bytes | None) -> None:
        if record and self._indexed.get(key) == zlib.crc32(record):
            return
        if record and (story := self._opened(_decode_stored(record))) is not None:
            index.add(story)
            self._indexed[key] = zlib.crc32(record)
        elif self._indexed.pop(key, None) is not None:
            feed, _, article_id = key.decode().partition(":")
            index.remove(feed, article_id)

    def _opened(self, stored: Stored) -> Story | None:
        story = stored.story()
        if story is None and not self._warned:
            self._warned = True
            log.warning(
                "Articles from another release are left out until analysed again; `gaiya reanalyse` is quickest."
            )
        return story
