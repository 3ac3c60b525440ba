"""Whom and what a question is likely to name, going by the recent news and the channel's talk."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from msgspec.structs import replace

from knowledge.domain.spelling import plain_kanji
from knowledge.index import EVERY_STORY, NewsIndex
from knowledge.reading.records import Account
from knowledge.stories import Story, unpack
from knowledge.topics import Interests
from models.parsing.words import tag
from models.tokens import normalise

STORIES = 150  # How many of the newest stories are weighed.
_HALF_LIFE = timedelta(days=1)
_IN_HEADLINE = 3
_TOPIC_WEIGHT = 4


class Clipping(NamedTuple):
    """As much of a story as hearing needs."""

    published: datetime
    id: str
    title: str
    packed: bytes


class Clippings:
    """Each feed's newest stories. It is kept level like a `NewsIndex`, and its size does not grow with the archive."""

    def __init__(self) -> None:
        self._feeds: dict[str, dict[str, Clipping]] = defaultdict(dict)

    def add(self, story: Story) -> None:
        kept, article = self._feeds[story.feed], story.article
        kept[article.id] = Clipping(article.published, article.id, article.title, story.packed)
        if len(kept) > STORIES:
            del kept[min(kept.values()).id]

    def remove(self, feed: str, article_id: str) -> None:
        self._feeds[feed].pop(article_id, None)
        if not self._feeds[feed]:
            del self._feeds[feed]

    def newest(self, feeds: frozenset[str], at: datetime) -> list[Clipping]:
        visible = (clipping for feed in feeds for clipping in self._feeds.get(feed, {}).values())
        return nlargest(STORIES, (clipping for clipping in visible if clipping.published <= at))


def newest_in(index: NewsIndex, feeds: frozenset[str] | None, at: datetime) -> list[Clipping]:
    """What `Clippings.newest` gives, for a process that has the whole index anyway."""
    entries = index.scope(feeds, at).newest(EVERY_STORY, STORIES)
    return sorted((Clipping(entry.published, entry.id, entry.title, entry.packed) for entry in entries), reverse=True)


def expected_names(clippings: Iterable[Clipping], interests: Interests, at: datetime) -> dict[str, float]:
    """Each name in the stories with its weight, heaviest first."""
    weights: dict[str, float] = defaultdict(float)
    for clipping in clippings:
        names, account = _names(clipping)
        weight = (1 + _TOPIC_WEIGHT * interests.in_story(account)) / (1 + (at - clipping.published) / _HALF_LIFE) ** 2
        for name, count in names.items():
            weights[name] += weight * count**0.5
    return dict(sorted(weights.items(), key=lambda pair: -pair[1]))


@lru_cache(maxsize=4096)
def _names(clipping: Clipping) -> tuple[Counter[str], Account]:
    """How often a story names each name, and as much of its account as tells its topic."""
    account, title = unpack(clipping.packed), plain_kanji(normalise(clipping.title))
    names = Counter(account.people[part.person].surname for fact in account.facts for part in fact.parts)
    names.update(person.surname for person in account.people)
    names.update(word.surface for word in tag(title) if word.subpos == "固有名詞")
    names.update({name: _IN_HEADLINE for name in names if name in title})
    return names, replace(account, facts=(), terms={})
