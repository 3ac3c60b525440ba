"""Taking stories into the store and out of it, in step with each feed's memory of what it has brought.

That memory is one hash for each feed: a fingerprint under each story's id, the latest ids under each mark of a
fingerprint, and a revision number that lets only one of two racing writers through.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import Any

import msgspec
from redis import Redis

from knowledge.feeds.identity import CANDIDATES, Fingerprint
from knowledge.feeds.items import Item
from workers.store import keys
from workers.store.feeds import IMPORTS
from workers.store.news import PAGE, SCRIPT_HEAD, SCRIPT_KEYS, Stored

_REVISION, _ID, _MARK = "revision", "i:", "m:"

_COMMIT = f"""{SCRIPT_HEAD}
local feeds, seen, members = unpack(KEYS, 4)
local feed, revision, now, fields = unpack(ARGV, 1, 4)
if feed ~= '{IMPORTS}' and redis.call('HEXISTS', feeds, feed) == 0 then return 'removed' end
if (redis.call('HGET', seen, '{_REVISION}') or '0') ~= revision then return 'overtaken' end
redis.call('HINCRBY', seen, '{_REVISION}', 1)
redis.call('HSET', seen, unpack(ARGV, 5, 4 + fields))
for i = 5 + fields, #ARGV, 3 do
    local key, record, new = unpack(ARGV, i, i + 2)
    if new == '1' or redis.call('HEXISTS', stories, key) == 1 then
        redis.call('HSET', stories, key, record)
        redis.call('ZADD', times, 'NX', now, key)
        redis.call('SADD', members, key)
        changed(key)
    end
end
return 'done'
"""
_DELETE_HEAD = f"""{SCRIPT_HEAD}
local function delete(key)
    redis.call('ZREM', times, key)
    redis.call('SREM', '{keys.feed_stories("")}' .. string.match(key, '^[^:]*'), key)
    if redis.call('HDEL', stories, key) == 1 then changed(key) end
end
"""
_EXPIRE = f"""{_DELETE_HEAD}
local old = redis.call('ZRANGEBYSCORE', times, '-inf', ARGV[1], 'LIMIT', 0, {PAGE})
for _, key in ipairs(old) do delete(key) end
return #old > 0
"""
# The memory goes first, so that a feed that is added again halfway through is read afresh.
_CLEAR_RETIRED = f"""{_DELETE_HEAD}
local feed = redis.call('ZRANGEBYSCORE', KEYS[4], '-inf', ARGV[1], 'LIMIT', 0, 1)[1]
if not feed then return false end
redis.call('UNLINK', '{keys.feed_seen("")}' .. feed)
local some = redis.call('SRANDMEMBER', '{keys.feed_stories("")}' .. feed, {PAGE})
for _, key in ipairs(some) do delete(key) end
if #some == 0 then redis.call('ZREM', KEYS[4], feed) end
return true
"""


@dataclass
class Memory:
    """The part of a feed's memory that concerns some items, with what is to be written back."""

    feed: str
    revision: bytes
    ids: dict[str, list[str]]  # By mark.
    fingerprints: dict[str, Fingerprint]  # By id.
    updates: dict[str, bytes] = field(default_factory=dict)
    stories: list[tuple[Stored, bool]] = field(default_factory=list)  # Each with whether it is new.

    def candidates(self, item: Item, new: Fingerprint) -> dict[str, Fingerprint]:
        names = chain(_possible_ids(item, new), *(self.ids.get(mark, ()) for mark in new.marks))
        return {name: self.fingerprints[name] for name in names if name in self.fingerprints}

    def unused_id(self, item: Item, new: Fingerprint) -> str:
        own, suffixed = _possible_ids(item, new)
        return suffixed if own in self.fingerprints else own

    def note(self, name: str, new: Fingerprint) -> None:
        self.fingerprints[name] = new
        self.updates[_ID + name] = msgspec.msgpack.encode(new)
        for mark in new.marks:
            if name not in (names := self.ids.get(mark, [])):
                self.ids[mark] = [*names, name][-CANDIDATES:]
                self.updates[_MARK + mark] = msgspec.msgpack.encode(self.ids[mark])


class Seen:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._commit, self._expire, self._clear_retired = map(redis.register_script, (_COMMIT, _EXPIRE, _CLEAR_RETIRED))

    def recall(self, feed: str, entries: Sequence[tuple[Item, Fingerprint]]) -> Memory:
        revision = self._redis.hget(keys.feed_seen(feed), _REVISION) or b"0"
        ids = self._read(feed, _MARK, (mark for _, new in entries for mark in new.marks), list[str])
        names = chain(*ids.values(), *(_possible_ids(*entry) for entry in entries))
        return Memory(feed, revision, ids, self._read(feed, _ID, names, Fingerprint))

    def commit(self, memory: Memory, now: datetime) -> bool:
        """Write all or nothing. False if another writer got in since `recall`; a removed feed takes nothing more."""
        if not memory.updates:
            return True
        feed, fields = memory.feed, [*chain(*memory.updates.items())]
        stories = chain(*((stored.key, stored.encode(), int(new)) for stored, new in memory.stories))
        arguments: list[Any] = [feed, memory.revision, now.timestamp(), len(fields), *fields, *stories]
        outcome = self._commit([*SCRIPT_KEYS, keys.FEEDS, keys.feed_seen(feed), keys.feed_stories(feed)], arguments)
        return bool(outcome != b"overtaken")

    def expire_some(self, ingested_by: datetime) -> bool:
        """Delete a few old stories and keep their fingerprints. False if there were none."""
        return bool(self._expire(SCRIPT_KEYS, [ingested_by.timestamp()]))

    def clear_some_retired(self, now: datetime) -> bool:
        """Delete a few stories of a feed that nobody follows. False if there is no such feed."""
        return bool(self._clear_retired([*SCRIPT_KEYS, keys.RETIRED_FEEDS], [now.timestamp()]))

    def _read(self, feed: str, prefix: str, wanted: Iterable[str], shape: Any) -> dict[str, Any]:
        names = list(set(wanted))
        values = self._redis.hmget(keys.feed_seen(feed), [prefix + name for name in names]) if names else []
        found = zip(names, values, strict=True)
        return {name: msgspec.msgpack.decode(value, type=shape) for name, value in found if value}


def _possible_ids(item: Item, new: Fingerprint) -> tuple[str, str]:
    """The publisher's id, and the one to use if a different story already has that."""
    return item.article.id, f"{item.article.id}#{hashlib.blake2b(new.version.encode(), digest_size=4).hexdigest()}"
