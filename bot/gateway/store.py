"""The gateway's view of Redis: every call runs in a thread, so that the event loop never blocks."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from redis import Redis, exceptions

from workers.queues import Queues
from workers.records import DISCORD, ChannelSettings, Place
from workers.store.feeds import FeedStore
from workers.store.history import History
from workers.store.idle import IdleTimers
from workers.store.outbox import Outbox
from workers.store.presence import Presence
from workers.store.servers import Servers
from workers.store.turns import TurnQueue

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

OUTAGES = (exceptions.ConnectionError, exceptions.TimeoutError)
RETRY_SECONDS = 0.2
RETRIES = 50  # Ten seconds: long enough for a restart of Redis, short enough to still apologise in time.


class Store:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.turns, self.history, self.outbox = TurnQueue(redis), History(redis), Outbox(redis, DISCORD)
        self.servers, self.feeds, self.idle = Servers(redis), FeedStore(redis), IdleTimers(redis)
        self.queues, self.presence = Queues(redis), Presence(redis)
        # Few threads, since each one more only fights the event loop for the interpreter.
        self._threads = ThreadPoolExecutor(2, "redis")
        self._channels: dict[str, dict[str, ChannelSettings]] = {}

    async def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a store call, riding out a short outage. Whatever is passed here must be safe to repeat."""
        work = partial(function, *args, **kwargs)
        for _ in range(RETRIES):
            try:
                return await asyncio.get_running_loop().run_in_executor(self._threads, work)
            except OUTAGES:
                await asyncio.sleep(RETRY_SECONDS)
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def channels(self, server: str) -> dict[str, ChannelSettings]:
        """Return a server's configured channels. Only the gateway writes them, so it reads them once."""
        if server not in self._channels:
            self._channels.setdefault(server, await self.call(self.servers.channels, server))
        return self._channels[server]

    async def settings(self, place: Place) -> ChannelSettings:
        """Return a channel's settings. A thread with none of its own has its parent's."""
        channels = await self.channels(place.server) if place.server else {}
        return channels.get(place.channel) or channels.get(place.parent or "") or ChannelSettings()

    async def change(self, server: str, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a store call that changes a server's channel settings."""
        try:
            return await self.call(function, *args, **kwargs)
        finally:
            self._channels.pop(server, None)
