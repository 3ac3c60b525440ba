"""When to poll a feed next, and which of its items are news worth announcing."""

import hashlib
from datetime import date, datetime, timedelta
from typing import Self

import msgspec
from msgspec.structs import replace

from knowledge.articles import JAPAN
from knowledge.feeds.errors import Failure, FeedError
from knowledge.feeds.items import Item
from knowledge.feeds.urls import without_credentials

LONGEST_BACKOFF = timedelta(hours=2)
LONGEST_RETRY_AFTER = timedelta(days=1)
JITTER = 0.2  # The share of a wait that is added at most, so that feeds added together drift apart.
FRESH = timedelta(hours=12)
FRESH_AT_FIRST = timedelta(hours=3)


class Validators(msgspec.Struct, frozen=True):
    """Three ways to know that a feed has not changed. The digest serves sites that honour neither header."""

    etag: str = ""
    modified: str = ""
    digest: str = ""


class FeedState(msgspec.Struct, frozen=True):
    """A feed's health, and what the next poll needs from the last."""

    url: str
    next_try: datetime
    found: str = ""  # The address that is polled, if `url` is a page that names the feed.
    title: str = ""
    last_success: datetime | None = None
    failure: Failure | None = None  # Of the last poll, if it failed.
    failures: int = 0  # In a row.
    validators: Validators = Validators()
    teasers: tuple[str, ...] = ()  # Ids of the stories whose pages are still to be fetched.
    intake: tuple[date, int] = date.min, 0  # The last day that it brought articles, and how many.

    @property
    def feed(self) -> str:
        return feed_name(self.url)

    @property
    def label(self) -> str:
        """The address as it may be shown or logged."""
        return without_credentials(self.url)

    @property
    def last_error(self) -> str | None:
        return self.failure.words() if self.failure else None

    def brought_today(self, now: datetime) -> int:
        day, count = self.intake
        return count if day == now.astimezone(JAPAN).date() else 0

    def bringing(self, count: int, now: datetime) -> Self:
        return replace(self, intake=(now.astimezone(JAPAN).date(), self.brought_today(now) + count))

    def succeeded(self, now: datetime, interval: timedelta, chance: float) -> Self:
        """`chance` is a random number from 0 to 1."""
        return replace(self, last_success=now, failure=None, failures=0, next_try=now + _jittered(interval, chance))

    def failed(self, error: FeedError, now: datetime, interval: timedelta, chance: float) -> Self:
        """Double the wait up to a cap, and never give up: sites refuse for a day and then relent."""
        backoff = min(interval * 2 ** min(self.failures, 16), max(interval, LONGEST_BACKOFF))
        asked = timedelta(seconds=min(error.retry_after, LONGEST_RETRY_AFTER.total_seconds()))
        next_try = now + _jittered(max(backoff, asked), chance)
        return replace(self, failure=error.failure, failures=self.failures + 1, next_try=next_try)


def feed_name(url: str) -> str:
    """A feed's name in keys and stories: short, and free of any secret in its address."""
    return hashlib.blake2b(url.encode(), digest_size=8).hexdigest()


def is_fresh(item: Item, now: datetime, *, first_fetch: bool) -> bool:
    """Whether a story not seen before may be announced. The rest is backlog, which is only searched."""
    if not item.dated:
        return not first_fetch
    return now - item.article.published <= (FRESH_AT_FIRST if first_fetch else FRESH)


def _jittered(wait: timedelta, chance: float) -> timedelta:
    return wait * (1 + JITTER * chance)
