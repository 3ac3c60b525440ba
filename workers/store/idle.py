"""Idle timers, and the record of what each channel has been told. Both survive restarts."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import msgspec
from redis import Redis
from redis.client import Pipeline

from workers.idle import IdleState
from workers.store import keys

TOLD_KEPT = timedelta(days=7)  # Far longer than any news stays fresh enough to be offered.
RECHECK = timedelta(minutes=5)
REFUSED = "refused"  # The reason that a channel's timer was stopped when Discord refused a message there.

_TAKE_DUE = """
local channels = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, channel in ipairs(channels) do redis.call('ZADD', KEYS[1], ARGV[2], channel) end
return channels
"""
_UPDATE = "if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], unpack(ARGV)) end"


class IdleTimers:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._take_due = redis.register_script(_TAKE_DUE)
        self._update = redis.register_script(_UPDATE)  # A channel that was deleted meanwhile stays deleted.

    def restart(self, server: str, channel: str, *, minutes: int, now: datetime) -> None:
        """Start the wait again, because a person spoke or an admin changed the settings."""
        pipeline = self._redis.pipeline()
        fields = {"server": server, "active_at": now.isoformat(), "unanswered": 0, "why": "", "why_ja": ""}
        pipeline.hset(keys.idle_state(channel), mapping=fields)
        pipeline.zadd(keys.IDLE_DUE, {channel: (now + timedelta(minutes=minutes)).timestamp()}).execute()

    def stop(self, channel: str, why: str = "") -> None:
        self._redis.zrem(keys.IDLE_DUE, channel)
        self.explain(channel, why)

    def any_due(self, now: datetime) -> bool:
        return bool(self._redis.zrangebyscore(keys.IDLE_DUE, "-inf", now.timestamp(), start=0, num=1))

    def take_due(self, now: datetime, most: int) -> list[str]:
        """Return due channels to one caller only. Each comes due again after `RECHECK`, whatever the caller does."""
        taken = self._take_due([keys.IDLE_DUE], [now.timestamp(), (now + RECHECK).timestamp(), most])
        return [channel.decode() for channel in taken]

    def postpone(self, channel: str, until: datetime) -> None:
        self._redis.zadd(keys.IDLE_DUE, {channel: until.timestamp()}, xx=True)

    def explain(self, channel: str, why: str, why_ja: str = "") -> None:
        self._update([keys.idle_state(channel)], ["why", why, "why_ja", why_ja])

    def state(self, channel: str) -> IdleState | None:
        fields = {
            name.decode(): value.decode() for name, value in self._redis.hgetall(keys.idle_state(channel)).items()
        }
        return msgspec.convert(fields, IdleState, strict=False) if fields else None

    def posted(self, channel: str, at: datetime) -> None:
        """Count the post that was decided at `at`, once."""
        if (state := self.state(channel)) and state.posted_at != at:
            counts: list[str | int] = ["posts_that_day", state.posts_on(at) + 1, "unanswered", state.unanswered + 1]
            self._update([keys.idle_state(channel)], ["posted_at", at.isoformat(), *counts])

    def told(self, channel: str) -> set[str]:
        return {event.decode() for event in self._redis.zrange(keys.told(channel), 0, -1)}

    def forget(self, channel: str) -> None:
        self._redis.pipeline().zrem(keys.IDLE_DUE, channel).delete(
            keys.idle_state(channel), keys.told(channel)
        ).execute()


def record_told(pipeline: Pipeline, channel: str, events: Sequence[str], now: datetime) -> None:
    if events:
        pipeline.zadd(keys.told(channel), dict.fromkeys(events, now.timestamp()))
        pipeline.zremrangebyscore(keys.told(channel), "-inf", (now - TOLD_KEPT).timestamp())
        pipeline.expire(keys.told(channel), TOLD_KEPT)
