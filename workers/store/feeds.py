"""Which feeds exist, who follows each, and when each is due. A feed that many follow is one record."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

import msgspec
from redis import Redis

from knowledge.errors import GaiyaError
from knowledge.feeds import limits
from knowledge.feeds.errors import FeedError
from knowledge.feeds.schedule import FeedState, feed_name
from knowledge.feeds.urls import admin_url, feed_url
from workers.store import keys

IMPORTS = "import"  # The feed of all that `gaiya ingest` brings. It serves every server and is never polled.
CLAIM = timedelta(minutes=5)  # After this long, a feed whose worker died is due again.
OPERATOR_GRACE = timedelta(days=30)  # One start with a mistyped GAIYA_FEEDS must not delete a season of news.

# Both scripts take the feeds of the one who follows, then the feed's servers. The operator is no server.
_NAMES = """
local mine, servers, operator, feeds, due, retired = unpack(KEYS)
local feed, server, time = unpack(ARGV)
"""
_FOLLOW = f"""{_NAMES}
if redis.call('SISMEMBER', mine, feed) == 1 then return 0 end
if server ~= '' then
    if redis.call('SCARD', mine) >= {limits.FEEDS_PER_SERVER} then return -1 end
    redis.call('SADD', servers, server)
end
redis.call('SADD', mine, feed)
redis.call('ZREM', retired, feed)
if redis.call('HSETNX', feeds, feed, ARGV[4]) == 1 then redis.call('ZADD', due, time, feed) end
return 1
"""
_UNFOLLOW = f"""{_NAMES}
if redis.call('SREM', mine, feed) == 0 then return 0 end
redis.call('SREM', servers, server)
if redis.call('EXISTS', servers) == 0 and redis.call('SISMEMBER', operator, feed) == 0 then
    redis.call('HDEL', feeds, feed)
    redis.call('ZREM', due, feed)
    redis.call('ZADD', retired, time, feed)
end
return 1
"""
_CLAIM = """
local feed = redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', ARGV[1], 'LIMIT', 0, 1)[1]
if not feed then return false end
redis.call('ZADD', KEYS[2], ARGV[2], feed)
return redis.call('HGET', KEYS[1], feed)
"""
_SAVE = """
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])
"""

_decode = msgspec.json.Decoder(FeedState).decode


class FeedStore:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        scripts = map(redis.register_script, (_FOLLOW, _UNFOLLOW, _CLAIM, _SAVE))
        self._follow_script, self._unfollow_script, self._claim_script, self._save_script = scripts

    def visible(self, server: str | None) -> frozenset[str]:
        """The feeds whose news a server sees. Outside any server, that is the operator's alone."""
        return frozenset({IMPORTS, *map(bytes.decode, self._redis.sunion([keys.OPERATOR_FEEDS, _feeds_of(server)]))})

    def set_operator_feeds(self, urls: Iterable[str], now: datetime) -> None:
        """Make these the operator's feeds. The news of any other is hidden at once, and deleted after a month."""
        wanted = {feed_name(url): url for url in map(_operator_url, urls)}
        for url in wanted.values():
            self._follow(None, url, now)
        for feed in self._followed(None) - wanted.keys():
            self._unfollow(None, feed, (now + OPERATOR_GRACE).timestamp())

    def add(self, server: str, url: str, now: datetime) -> bool:
        """Follow a feed for one server. False if it already does. Raises `FeedError` for a bad URL or one too many."""
        return self._follow(server, admin_url(url), now)

    def remove(self, server: str, url: str) -> bool:
        """Hide a feed's news from a server at once. False if the server had not added it."""
        return self._unfollow(server, feed_name(feed_url(url)))

    def remove_server(self, server: str) -> None:
        for feed in self._followed(server):
            self._unfollow(server, feed)

    def states(self, server: str | None = None) -> list[FeedState]:
        """Every feed, or only those that a server added: the operator's addresses may be secret."""
        if server is None:
            records = self._redis.hvals(keys.FEEDS)
        else:
            records = self._redis.hmget(keys.FEEDS, [*feeds]) if (feeds := self._followed(server)) else []
        return sorted(map(_decode, filter(None, records)), key=lambda state: state.url)

    def any_due(self, now: datetime) -> bool:
        """Whether there is a feed to poll, or a removed one to clear away."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for key in (keys.FEEDS_DUE, keys.RETIRED_FEEDS):
                pipeline.zcount(key, "-inf", now.timestamp())
            return any(pipeline.execute())

    def is_operators(self, feed: str) -> bool:
        return bool(self._redis.sismember(keys.OPERATOR_FEEDS, feed))

    def operators_feed_at(self, url: str) -> str | None:
        """The operator's feed that is polled at this address, if there is one."""
        there = (state.feed for state in self.states() if url == (state.found or state.url))
        return next(filter(self.is_operators, there), None)

    def claim(self, now: datetime) -> FeedState | None:
        """The feed that has been due longest. No other worker gets it until it is saved or the claim lapses."""
        record = self._claim_script([keys.FEEDS, keys.FEEDS_DUE], [now.timestamp(), (now + CLAIM).timestamp()])
        return _decode(record) if record else None

    def save(self, state: FeedState) -> None:
        """Record a poll, unless the feed was removed meanwhile."""
        record = msgspec.json.encode(state)
        self._save_script([keys.FEEDS, keys.FEEDS_DUE], [state.feed, record, state.next_try.timestamp()])

    def _followed(self, server: str | None) -> set[str]:
        return set(map(bytes.decode, self._redis.smembers(_feeds_of(server))))

    def _follow(self, server: str | None, url: str, now: datetime) -> bool:
        state = FeedState(url, next_try=now)
        arguments: list[Any] = [state.feed, server or "", now.timestamp(), msgspec.json.encode(state)]
        if (added := self._follow_script(_keys(server, state.feed), arguments)) < 0:
            raise FeedError("too_many_feeds", limits.FEEDS_PER_SERVER)
        return bool(added)

    def _unfollow(self, server: str | None, feed: str, delete_at: float = 0) -> bool:
        return bool(self._unfollow_script(_keys(server, feed), [feed, server or "", delete_at]))


def _feeds_of(server: str | None) -> str:
    return keys.OPERATOR_FEEDS if server is None else keys.server_feeds(server)


def _keys(server: str | None, feed: str) -> list[str]:
    shared = keys.OPERATOR_FEEDS, keys.FEEDS, keys.FEEDS_DUE, keys.RETIRED_FEEDS
    return [_feeds_of(server), keys.feed_servers(feed), *shared]


def _operator_url(typed: str) -> str:
    try:
        return feed_url(typed)
    except FeedError:
        raise GaiyaError(f"Bad setting GAIYA_FEEDS: {typed.rpartition('@')[2]!r} is not an http(s) address.") from None
