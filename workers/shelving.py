"""Putting a document's items into the store: new stories are added, edits replace, and repeats cost no analysis."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from typing import Literal

from msgspec.structs import replace
from redis import Redis

from knowledge.articles import Article
from knowledge.feeds.identity import Fingerprint, Listing
from knowledge.feeds.items import Document, Item
from knowledge.feeds.schedule import is_fresh
from knowledge.feeds.selection import as_of, is_wanted
from knowledge.stories import Reader
from workers.store.news import NewsLog, Stored
from workers.store.seen import Memory, Seen

log = logging.getLogger(__name__)

BATCH = 50  # Items in one atomic write.

Outcome = Literal["new", "edited", "known", "off_domain", "failed"]
Progress = Callable[[int, int], None]  # Items done, and in all.


@dataclass
class Summary:
    """What became of one document's items."""

    counts: Counter[str] = field(default_factory=Counter)  # By outcome, with "repeated" and "sponsored".
    problems: list[str] = field(default_factory=list)
    teasers: list[str] = field(default_factory=list)  # Ids of new or edited stories whose pages may hold more.


class Shelver:
    def __init__(self, redis: Redis, reader: Reader) -> None:
        self._news, self._seen, self._reader = NewsLog(redis), Seen(redis), reader

    def shelve(
        self, feed: str, document: Document, now: datetime, *, first_fetch: bool, progress: Progress | None = None
    ) -> Summary:
        """Safe to repeat, to interrupt, and to run beside another writer of the same feed."""
        listing = Listing.of(document.items)
        total = len(listing.entries)
        summary = Summary(Counter(sponsored=document.sponsored, repeated=len(document.items) - total))
        summary.problems += document.problems
        for start in range(0, total, BATCH):
            entries = listing.entries[start : start + BATCH]
            batch = _Batch(self._news, self._reader, feed, listing, now, first_fetch)
            for (item, _), (outcome, name) in zip(entries, batch.write(self._seen, entries), strict=True):
                summary.counts[outcome] += 1
                if outcome == "failed":
                    summary.problems.append(f"article {name!r}: it could not be analysed.")
                elif outcome in ("new", "edited") and item.teaser:
                    summary.teasers.append(name)
            if progress:
                progress(start + len(entries), total)
        return summary

    def reanalyse(self, old: Stored, body: str | None = None) -> Literal["changed", "same", "failed"]:
        """Analyse a stored article again, with its page's `body` in place of a teaser if that is given."""
        new = _analyse(self._reader, old.feed, replace(old.article, body=body or old.article.body), old.announce)
        return "failed" if new is None else "changed" if self._news.rewrite(old, new) else "same"


class _Batch:
    def __init__(
        self, news: NewsLog, reader: Reader, feed: str, listing: Listing, now: datetime, first_fetch: bool
    ) -> None:
        self._news, self._reader, self._feed = news, reader, feed
        self._listing, self._now, self._first_fetch = listing, now, first_fetch
        self._analysed = cache(partial(_analyse, reader, feed))  # So that losing a race costs no second analysis.

    def write(self, seen: Seen, entries: Sequence[tuple[Item, Fingerprint]]) -> list[tuple[Outcome, str]]:
        while True:
            memory = seen.recall(self._feed, entries)
            outcomes = [self._place(memory, item, new) for item, new in entries]
            if seen.commit(memory, self._now):
                return outcomes

    def _place(self, memory: Memory, item: Item, new: Fingerprint) -> tuple[Outcome, str]:
        if name := self._listing.earlier_version(new, memory.candidates(item, new)):
            return self._revise(memory, name, item, new), name
        name = memory.unused_id(item, new)
        if not is_wanted(item, self._reader.analyser.is_on_domain):
            return "off_domain", name
        announce = is_fresh(item, self._now, first_fetch=self._first_fetch)
        if (stored := self._analysed(replace(as_of(item.article, self._now), id=name), announce)) is None:
            return "failed", name
        memory.note(name, new)
        memory.stories.append((stored, True))
        return "new", name

    def _revise(self, memory: Memory, name: str, item: Item, new: Fingerprint) -> Outcome:
        if (old := memory.fingerprints[name]) == new:
            return "known"
        before = self._news.get(self._feed, name)  # None if it has expired; then it stays away.
        if before is None or (article := self._edited(before.article, item, old.body == new.body)) == before.article:
            memory.note(name, new)
            return "known"
        if (stored := self._analysed(article, before.announce)) is None:
            return "failed"
        memory.note(name, new)
        memory.stories.append((stored, False))
        return "edited"

    def _edited(self, before: Article, item: Item, same_body: bool) -> Article:
        """Publishers redate what they edit, which would move a game to another day. A fetched page's text is kept."""
        article = as_of(item.article, self._now)
        published = article.published if item.curated else min(before.published, article.published)
        return replace(article, id=before.id, published=published, body=before.body if same_body else article.body)


def _analyse(reader: Reader, feed: str, article: Article, announce: bool) -> Stored | None:
    try:
        return Stored.of(reader.read(article, feed=feed, announce=announce))
    except Exception:  # One item must not cost a feed the rest.
        log.exception("An article could not be analysed.")
        return None
