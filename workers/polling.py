"""One round of polling: many feeds are fetched at once, while one thread reads what has arrived."""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace
from redis import Redis, RedisError
from yarl import URL

from knowledge.feeds import limits
from knowledge.feeds.discovery import find_feed, read_response, validators_of
from knowledge.feeds.errors import FeedError
from knowledge.feeds.fetching import Fetcher, Response
from knowledge.feeds.items import Document
from knowledge.feeds.pages import Pages, full_text
from knowledge.feeds.schedule import FeedState, Validators
from workers.shelving import Shelver
from workers.store import keys
from workers.store.feeds import FeedStore
from workers.store.news import NewsLog, Stored

log = logging.getLogger(__name__)

FEEDS_AT_ONCE = 32
ROUND_SECONDS = 20  # No feed is begun after this long; those still due wait for the next round.
PAGES_SECONDS = 15  # For one feed's pages in one poll; the rest wait for its next.
TEASERS_KEPT = 100
LONGEST_PAUSE = 24 * 3600

T = TypeVar("T")


@dataclass(frozen=True)
class HostTurns:
    """Spaces out the requests for pages that all workers together make of a host."""

    redis: Redis

    async def take(self, host: str, seconds: float) -> None:
        while not self.redis.set(_lease(host), 1, nx=True, px=_milliseconds(seconds)):
            if (wait := self.redis.pttl(_lease(host)) / 1000) > PAGES_SECONDS:
                raise FeedError("rate_limited", 429)
            await asyncio.sleep(wait)

    def pause(self, host: str, seconds: float) -> None:
        self.redis.set(_lease(host), 1, px=_milliseconds(seconds))


@dataclass(frozen=True)
class Round:
    feeds: FeedStore
    news: NewsLog
    shelver: Shelver
    pages: Pages
    turns: HostTurns
    fetcher: Fetcher
    thread: Executor
    interval: timedelta
    now: datetime

    async def run(self) -> None:
        deadline = time.monotonic() + ROUND_SECONDS
        await asyncio.gather(*(self._poll_until(deadline) for _ in range(FEEDS_AT_ONCE)))

    async def _poll_until(self, deadline: float) -> None:
        while time.monotonic() < deadline and (state := self.feeds.claim(self.now)):
            try:
                state = (await self._refresh(state)).succeeded(self.now, self.interval, random.random())
            except RedisError:
                raise
            except Exception as error:  # Whatever one feed does, the others go on.
                state = self._failed(state, error)
            self.feeds.save(state)
            if state.teasers and not state.failure:
                self.feeds.save(replace(state, teasers=await self.read_pages(state.feed, state.teasers, PAGES_SECONDS)))

    def _failed(self, state: FeedState, error: Exception) -> FeedState:
        expected = error if isinstance(error, FeedError) else None
        if not (expected and state.failure == expected.failure):
            log.warning("A feed at %s failed. %s", URL(state.url).host, expected or "", exc_info=not expected)
        return state.failed(expected or FeedError("internal"), self.now, self.interval, random.random())

    async def _refresh(self, state: FeedState) -> FeedState:
        """The validators are saved only after the stories, so a crash in between loses nothing."""
        trusted_host = URL(state.url).host if self.feeds.is_operators(state.feed) else None
        if not trusted_host and state.brought_today(self.now) > limits.ARTICLES_PER_DAY:
            raise FeedError("flood", limits.ARTICLES_PER_DAY)
        url, known = state.found or state.url, state.validators
        response = await self.fetcher.get(url, trusted_host=trusted_host, validators=known)
        if response.status == 304:
            return state
        state = replace(state, validators=validators_of(response))
        return state if state.validators.digest == known.digest else await self._take(state, response, trusted_host)

    async def _take(self, state: FeedState, response: Response, trusted_host: str | None) -> FeedState:
        try:
            document = await self._aside(lambda: read_response(response, self.now))
        except FeedError as error:
            # A feed that has worked and now gives a page is down for maintenance, and is not replaced by another.
            if error.failure.cause != "not_a_feed" or state.last_success:
                raise
            url, document = await find_feed(self.fetcher, response, self.now, trusted_host=trusted_host)
            state = replace(state, found=url, validators=Validators())
        return await self._aside(lambda: self._shelve(state, document))

    def _shelve(self, state: FeedState, document: Document) -> FeedState:
        summary = self.shelver.shelve(state.feed, document, self.now, first_fetch=state.last_success is None)
        if summary.problems:
            log.warning("A feed at %s has faults, first %s", URL(state.url).host, summary.problems[0])
        teasers = tuple(dict.fromkeys([*summary.teasers, *state.teasers]))[:TEASERS_KEPT]
        written = summary.counts["new"] + summary.counts["edited"]
        return replace(state.bringing(written, self.now), title=document.title, teasers=teasers)

    async def read_pages(self, feed: str, teasers: Sequence[str], seconds: float) -> tuple[str, ...]:
        """Return the teasers that must wait for the next poll."""
        waiting = list(teasers)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                for name in teasers:
                    waiting.remove(name)
                    waiting.append(name)  # If its page stalls until the time is up, it goes last.
                    if (stored := self.news.get(feed, name)) is None or await self._read_page(stored):
                        waiting.pop()
        return tuple(waiting)

    async def _read_page(self, stored: Stored) -> bool:
        """False if the site asks to be tried later. After any other failure the teaser stays as it is."""
        url = stored.article.url or ""
        try:
            page = await self.pages.fetch(self.fetcher, url)
        except FeedError as error:
            if error.retry_after > 0:
                self.turns.pause(URL(url).host or "", error.retry_after)
            return not (error.retry_after > 0 or error.failure.cause == "rate_limited")
        await self._aside(lambda: self._complete(stored, page))
        return True

    def _complete(self, stored: Stored, page: Response) -> None:
        try:
            if body := full_text(page, stored.article):
                self.shelver.reanalyse(stored, body)
        except Exception:
            log.exception("A page at %s could not be read.", URL(page.url).host)

    async def _aside(self, work: Callable[[], T]) -> T:
        """On the event loop, analysis would make other feeds time out."""
        return await asyncio.get_running_loop().run_in_executor(self.thread, work)


def _lease(host: str) -> str:
    return keys.lease(f"host:{host}")


def _milliseconds(seconds: float) -> int:
    return max(1, int(min(seconds, LONGEST_PAUSE) * 1000))
