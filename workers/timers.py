"""The once-a-second round that turns the passing of time into jobs. Any number of processes may make it."""

from contextlib import suppress
from datetime import datetime, timedelta

from redis import Redis, ResponseError

from workers.queues import ANSWER_TURNS, OFFER_NEWS, POLL_FEEDS, Queues
from workers.store.feeds import FeedStore
from workers.store.idle import IdleTimers
from workers.store.presence import Presence
from workers.store.turns import TurnQueue

TIDY_EVERY = timedelta(hours=1)
REWRITE_EVERY = timedelta(hours=6)


class Timers:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._queues, self._presence = redis, Queues(redis), Presence(redis)
        self._turns, self._idle, self._feeds = TurnQueue(redis), IdleTimers(redis), FeedStore(redis)

    def tick(self, now: datetime, *, idle_news: bool) -> None:
        self._turns.expire(now)
        if self._turns.has_work():
            self._queues.ring(ANSWER_TURNS)
        if idle_news:
            self.sweep_idle(now)
        tidy = self._presence.first_in("tidy", TIDY_EVERY)
        if tidy or self._feeds.any_due(now):  # A poll also expires old articles, so it runs even with no feeds.
            self._queues.ring(POLL_FEEDS)
        if tidy:
            self._tidy(now)

    def sweep_idle(self, now: datetime) -> None:
        """One look at a sorted set, however many channels there are."""
        if self._idle.any_due(now):
            self._queues.ring(OFFER_NEWS)

    def _tidy(self, now: datetime) -> None:
        self._presence.prune(now)
        # Erased chat stays in the append-only file until that is rewritten. A hosted Redis may refuse to be asked.
        with suppress(ResponseError):
            if self._redis.info("persistence").get("aof_enabled") and self._presence.first_in("rewrite", REWRITE_EVERY):
                self._redis.bgrewriteaof()
