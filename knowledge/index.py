"""The in-memory index of stories.

Each feed has a shelf of its own, and a search sees only the shelves of its `Scope`. So a feed that a server cannot
see changes nothing for it, not even a word's weight. Postings are in order of publication and a search reads only
their newest part, so its time does not grow with the archive.
"""

import math
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from operator import itemgetter

import msgspec
import numpy as np
from numpy.typing import NDArray

from knowledge.domain.pack import Pack
from knowledge.language.days import calendar_day
from knowledge.reading.records import Account, Game, Person
from knowledge.stories import Story, day_term, search_terms, unpack

EVERY_STORY = ""  # The term that every story has.
_SERIAL_BITS = 26  # A posting is the time of publication in seconds, above a serial number.
_POOL = 200  # How many of a term's newest stories a search weighs, on each shelf.
_DAY_POOL = 2000
_NONE = np.zeros(0, np.int64)
_OPEN_ACCOUNTS = 512

_account = lru_cache(maxsize=_OPEN_ACCOUNTS)(unpack)


class Entry(msgspec.Struct, frozen=True, gc=False):
    """A story as the index holds it: all but its body."""

    feed: str
    id: str
    title: str
    published: datetime
    url: str | None
    outlet: str | None
    announce: bool
    day: date
    teams: tuple[str, ...]
    games: tuple[Game, ...]
    packed: bytes

    @property
    def account(self) -> Account:
        return _account(self.packed)

    @property
    def day_published(self) -> date:
        return calendar_day(self.published)

    @property
    def key(self) -> str:
        return f"{self.feed}\n{self.id}"


def _posting_at(moment: datetime) -> int:
    return int(moment.timestamp()) << _SERIAL_BITS


class _Shelf:
    """One feed's stories. A load in any order stays linear, since postings are sorted only when they are read."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.by_id: dict[str, int] = {}
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._sorted: dict[str, int] = {}
        self._serial = 0

    def add(self, entry: Entry, terms: list[str]) -> None:
        self._serial = (self._serial + 1) % (1 << _SERIAL_BITS)
        posting = self.by_id[entry.id] = _posting_at(entry.published) + self._serial
        self.entries[posting] = entry
        postings = self._postings
        for term in (EVERY_STORY, *terms):
            postings[term].append(posting)

    def remove(self, article_id: str) -> None:
        if (posting := self.by_id.pop(article_id, None)) is None:
            return
        entry = self.entries.pop(posting)
        for term in (EVERY_STORY, *search_terms(unpack(entry.packed), entry.published)):
            postings = self.postings(term)
            del postings[bisect_left(postings, posting)]
            self._sorted[term] = len(postings)
            if not postings:
                del self._postings[term], self._sorted[term]

    def postings(self, term: str) -> "array[int]":
        postings = self._postings.get(term)
        if postings is None:
            return array("q")
        if self._sorted.get(term) != len(postings):
            np.frombuffer(postings, np.int64).sort(kind="stable")
            self._sorted[term] = len(postings)
        return postings


class Scope:
    """The news as one server sees it at one time."""

    def __init__(self, shelves: Mapping[str, _Shelf], at: datetime) -> None:
        self.at = at
        self._shelves = shelves
        self._end = _posting_at(at) + (1 << _SERIAL_BITS)
        self._counts: dict[str, int] = {}

    def count(self, term: str) -> int:
        """How many stories have the term."""
        if term not in self._counts:
            self._counts[term] = sum(bisect_left(shelf.postings(term), self._end) for shelf in self._shelves.values())
        return self._counts[term]

    def rarity(self, term: str) -> float:
        """Inverse document frequency, scaled to between 0 and 1. The prior keeps it steady in a young store."""
        stories = self.count(EVERY_STORY) + 50
        return math.log(stories / (self.count(term) + 1)) / math.log(stories)

    def entry(self, key: str) -> Entry | None:
        feed, _, article_id = key.partition("\n")
        shelf = self._shelves.get(feed)
        posting = shelf.by_id.get(article_id) if shelf else None
        return shelf.entries[posting] if shelf and posting is not None and posting < self._end else None

    def person(self, alias: str) -> Person | None:
        """Whom the news last called so, if it uses the word mostly as a name: the roster that the news teaches."""
        if 2 * self.count(f"&{alias}") <= self.count(alias) or not self.count(f"&{alias}"):
            return None
        return next(person for person in self.newest(f"&{alias}", 1)[0].account.people if alias in person.aliases)

    def newest(self, term: str, limit: int, *, since: datetime | None = None) -> list[Entry]:
        """The latest stories that have the term, newest first."""
        start = _posting_at(since) if since else None
        entries = [
            shelf.entries[posting]
            for shelf in self._shelves.values()
            for posting in self._window(shelf.postings(term), start, self._end, limit)
        ]
        return sorted(entries, key=lambda entry: entry.published)[: -limit - 1 : -1]

    def search(
        self,
        leads: Sequence[str],
        weights: Mapping[str, float],
        limit: int,
        *,
        day: date | None = None,
        since: datetime | None = None,
    ) -> list[Entry]:
        """Stories with one of the leading terms, by the summed weight of the terms that they have, then by time."""
        start = _posting_at(since) if since and not day else None
        found: list[tuple[float, int, Entry]] = []
        for shelf in self._shelves.values():
            pool = self._pool(shelf, leads, start, day)
            if len(pool):
                sums = sum((weight * _has(shelf, term, pool) for term, weight in weights.items()), np.zeros(len(pool)))
                best = np.argsort(-sums, kind="stable")[:limit]
                found += [
                    (round(s, 6), p >> _SERIAL_BITS, shelf.entries[p])
                    for s, p in zip(sums[best].tolist(), pool[best].tolist(), strict=True)
                ]
        return [entry for *_, entry in sorted(found, key=itemgetter(0, 1), reverse=True)[:limit]]

    def _pool(self, shelf: _Shelf, leads: Sequence[str], start: int | None, day: date | None) -> NDArray[np.int64]:
        """The postings that a search weighs, newest first: the latest of each lead, or those about one day."""
        if day:
            pool = np.array(self._window(shelf.postings(day_term(day)), None, self._end, _DAY_POOL), np.int64)
            return pool[np.any([_has(shelf, term, pool) for term in leads], axis=0)][::-1] if leads else pool[:0]
        windows = [np.array(self._window(shelf.postings(term), start, self._end, _POOL), np.int64) for term in leads]
        return (windows[0] if len(windows) == 1 else np.unique(np.concatenate([*windows, _NONE])))[::-1]

    @staticmethod
    def _window(postings: "array[int]", start: int | None, end: int, limit: int) -> "array[int]":
        stop = bisect_left(postings, end)
        return postings[max(stop - limit, 0 if start is None else bisect_left(postings, start)) : stop]


def _has(shelf: _Shelf, term: str, pool: NDArray[np.int64]) -> NDArray[np.bool_]:
    if not (postings := shelf.postings(term)):
        return np.zeros(len(pool), np.bool_)
    held = np.frombuffer(postings, np.int64)
    return np.equal(held.take(held.searchsorted(pool), mode="clip"), pool)


class NewsIndex:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._shelves: dict[str, _Shelf] = {}

    def __len__(self) -> int:
        return sum(len(shelf.entries) for shelf in self._shelves.values())

    def add(self, story: Story) -> None:
        """Add a story, in place of any with the same feed and id."""
        article = story.article
        shelf = self._shelves.get(story.feed) or self._shelves.setdefault(story.feed, _Shelf())
        shelf.remove(article.id)
        citation = (article.id, article.title, article.published, article.url, article.source)
        shelf.add(
            Entry(story.feed, *citation, story.announce, story.day, story.teams, story.games, story.packed),
            story.search_terms,
        )

    def remove(self, feed: str, article_id: str) -> None:
        if shelf := self._shelves.get(feed):
            shelf.remove(article_id)
            if not shelf.entries:
                del self._shelves[feed]

    def clear(self) -> None:
        self._shelves.clear()

    def scope(self, feeds: frozenset[str] | None, at: datetime) -> Scope:
        """The stories of these feeds, or of all, that had been published by `at`."""
        names = sorted(self._shelves.keys() if feeds is None else feeds & self._shelves.keys())
        return Scope({name: self._shelves[name] for name in names}, at)
