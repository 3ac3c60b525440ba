"""What each Discord server has stored, and its removal when a channel or the server goes."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec
from redis import Redis

from workers.records import ChannelSettings
from workers.store import keys
from workers.store.feeds import FeedStore
from workers.store.history import History
from workers.store.idle import IdleTimers

REPORTS_KEPT = 100


class Servers:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._history, self._idle, self._feeds = History(redis), IdleTimers(redis), FeedStore(redis)

    def channels(self, server: str) -> dict[str, ChannelSettings]:
        """Return the settings of the channels that admins have configured."""
        stored = self._redis.hgetall(keys.channel_settings(server))
        return {channel.decode(): msgspec.json.decode(text, type=ChannelSettings) for channel, text in stored.items()}

    def configure(self, server: str, channel: str, settings: ChannelSettings, now: datetime) -> None:
        self._redis.hset(keys.channel_settings(server), channel, msgspec.json.encode(settings))
        if settings.wants_news:
            self._idle.restart(server, channel, minutes=settings.idle_minutes, now=now)
        else:
            self._idle.stop(channel)

    def report(self, server: str, link: str, now: datetime) -> None:
        pipeline = self._redis.pipeline().zadd(keys.reports(server), {link: now.timestamp()}, nx=True)
        pipeline.zremrangebyrank(keys.reports(server), 0, -REPORTS_KEPT - 1).execute()

    def reports(self, server: str) -> list[tuple[str, float]]:
        """Return each reported link with its time, newest first."""
        stored = self._redis.zrange(keys.reports(server), 0, -1, desc=True, withscores=True)
        return [(link.decode(), time) for link, time in stored]

    def clear_reports(self, server: str) -> None:
        self._redis.delete(keys.reports(server))

    def reset_channel(self, server: str, channel: str) -> None:
        """Return a channel to its defaults and erase its history. What it was told stays told."""
        self._redis.hdel(keys.channel_settings(server), channel)
        self._idle.stop(channel)
        self._history.forget_channel(channel)

    def remove_channel(self, server: str, channel: str) -> None:
        for gone in (channel, *self._history.channels(server, under=channel)):
            self.reset_channel(server, gone)
            self._idle.forget(gone)

    def remove(self, server: str) -> None:
        for channel in {*self.channels(server), *self._history.channels(server)}:
            self.remove_channel(server, channel)
        self._feeds.remove_server(server)
        self._redis.delete(keys.reports(server), keys.server_histories(server))
        self._redis.hdel(keys.SERVERS, server)

    def joined(self, bot: str, servers: Iterable[str]) -> None:
        if members := dict.fromkeys(servers, bot):
            self._redis.hset(keys.SERVERS, mapping=members)

    def joined_by(self, bot: str) -> set[str]:
        """Return the servers of one bot account, so that trying another token never erases this one's."""
        return {
            server.decode() for server, member in self._redis.hgetall(keys.SERVERS).items() if member.decode() == bot
        }
