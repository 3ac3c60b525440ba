"""A feed worker's work: polling, previewing a feed for an admin, importing, and analysing again."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

import msgspec
from redis import Redis

from knowledge.domain.pack import load_pack
from knowledge.feeds.discovery import discover, read_source
from knowledge.feeds.fetching import Network, open_fetcher
from knowledge.feeds.pages import Pages
from knowledge.feeds.selection import select
from knowledge.feeds.urls import admin_url
from knowledge.stories import Reader
from workers.polling import HostTurns, Round
from workers.settings import Settings
from workers.shelving import Progress, Shelver, Summary
from workers.store.feeds import IMPORTS, FeedStore
from workers.store.news import SHAPE, NewsLog
from workers.store.seen import Seen

PREVIEW_HEADLINES = 3
TIDY_SECONDS = 10
IMPORT_PAGES_SECONDS = 120  # An import has no next poll to leave pages to.


class Preview(msgspec.Struct, frozen=True):
    """A feed as an admin sees it before adding it. The title and the headlines are the publisher's text."""

    url: str
    title: str
    headlines: tuple[str, ...]
    articles: int
    off_domain: int


class Ingestion:
    """Holds the warm analyser."""

    def __init__(self, redis: Redis, settings: Settings, network: Network | None = None) -> None:
        self._settings, self._network = settings, network or Network()
        self._reader = Reader(load_pack(settings.domain, settings.domain_extra))
        self._feeds, self._news, self._seen = FeedStore(redis), NewsLog(redis), Seen(redis)
        self._shelver, self._turns = Shelver(redis, self._reader), HostTurns(redis)
        self._unchecked = self._news.stored()  # One pass in the life of the process, a little in each round.
        self._pages = Pages(self._turns.take)

    def poll_due(self, now: datetime) -> None:
        """Poll the feeds that are due, then tidy the store for a few seconds at most."""
        if self._feeds.any_due(now):
            asyncio.run(self._poll(now))
        deadline = time.monotonic() + TIDY_SECONDS
        while time.monotonic() < deadline and self._tidy_some(now):
            pass

    def preview(self, url: str, now: datetime) -> Preview:
        """Find and read the feed at an admin's address, and store nothing. Raises `FeedError`."""
        found = discover(admin_url(url), now, self._network, trusted=False)
        articles, off_domain = select(found.document, self._reader.analyser.is_on_domain, now)
        headlines = tuple(article.title for article in articles[:PREVIEW_HEADLINES])
        return Preview(found.url, found.document.title, headlines, len(articles), off_domain)

    def ingest(self, source: str, now: datetime, progress: Progress | None = None) -> Summary:
        """Import a file or an address once, for every server. Raises `GaiyaError` if it cannot be read at all."""
        url, document = read_source(source, now, self._network)
        feed = self._feeds.operators_feed_at(url) or IMPORTS
        summary = self._shelver.shelve(feed, document, now, first_fetch=True, progress=progress)
        if url and summary.teasers:
            asyncio.run(self._read_pages(feed, summary.teasers, now))
        return summary

    def reanalyse(self, progress: Progress | None = None) -> Counter[str]:
        """Analyse every stored article again, and count them as changed, same or failed. Workers may go on running."""
        counts, total = Counter[str](), self._news.count()
        for done, stored in enumerate(self._news.stored(), 1):
            counts[self._shelver.reanalyse(stored)] += 1
            if progress:
                progress(done, max(done, total))
        return counts

    def _tidy_some(self, now: datetime) -> bool:
        """Delete news that nobody follows or that has expired, and redo an earlier release's analyses."""
        oldest = now - timedelta(days=self._settings.article_days)
        if self._seen.clear_some_retired(now) or self._seen.expire_some(oldest):
            return True
        if (stored := next(self._unchecked, None)) and stored.shape != SHAPE:
            self._shelver.reanalyse(stored)
        return stored is not None

    async def _poll(self, now: datetime) -> None:
        async with self._round(now) as current:
            await current.run()

    async def _read_pages(self, feed: str, teasers: list[str], now: datetime) -> None:
        async with self._round(now) as current:
            await current.read_pages(feed, teasers, seconds=IMPORT_PAGES_SECONDS)

    @asynccontextmanager
    async def _round(self, now: datetime) -> AsyncIterator[Round]:
        interval = timedelta(minutes=self._settings.poll_minutes)
        parts = self._feeds, self._news, self._shelver, self._pages, self._turns
        with ThreadPoolExecutor(1) as thread:  # One, since a MeCab tagger is not safe to share.
            async with open_fetcher(self._network) as fetcher:
                yield Round(*parts, fetcher, thread, interval, now)
