"""Whom and what a question is likely to name, going by the recent news and the channel's talk."""

import math
import re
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
from models.tokens import normalise

STORIES = 150  # How many of the newest stories are weighed.
_FADING = timedelta(days=1)
_IN_HEADLINE = 3
_IN_FULL = 0.1  # How often a fan says the whole name, against the surname alone.
_MOST_WORDS = 1500
_NOUN = re.compile("[一-鿿々ァ-ヶー]{2,12}|[A-Z]{2,4}")
_TOPIC_WEIGHT = 4


class Clipping(NamedTuple):
    """As much of a story as hearing needs."""

    published: datetime
    id: str
    title: str
    packed: bytes


class Expected(NamedTuple):
    """People, other names (schools, countries, grounds) and nouns, each with its weight."""

    people: dict[str, float]
    names: dict[str, float]
    words: dict[str, float]


class _Gist(NamedTuple):
    mentions: Expected
    topic: Account  # With only the teams and people, which is all that interests are matched with.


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


def expect(clippings: Iterable[Clipping], interests: Interests, at: datetime) -> Expected:
    """Heaviest first. A story counts for more the newer it is, and the nearer to the channel's interests."""
    totals = Expected(defaultdict(float), defaultdict(float), defaultdict(float))
    for clipping in clippings:
        gist = _gist(clipping)
        weight = (1 + _TOPIC_WEIGHT * interests.in_story(gist.topic)) / (1 + (at - clipping.published) / _FADING) ** 2
        for weights, counts in zip(totals, gist.mentions, strict=True):
            for word, count in counts.items():
                weights[word] += weight * count
    return Expected(*map(_heaviest, totals))


def _heaviest(weights: dict[str, float]) -> dict[str, float]:
    return {word: weights[word] for word in nlargest(_MOST_WORDS, weights, key=weights.__getitem__)}


@lru_cache(maxsize=8 * STORIES)
def _gist(clipping: Clipping) -> _Gist:
    account, title = unpack(clipping.packed), plain_kanji(normalise(clipping.title))
    people, words = _people(account, title), _nouns(account, title)
    named = [term.removeprefix("?name:") for term in account.terms if term.startswith("?name:")]
    names = {word: weight for word, weight in words.items() if any(name in word for name in named)}
    words = {word: weight for word, weight in words.items() if word not in people}
    return _Gist(Expected(people, names, words), replace(account, facts=(), terms={}))


def _people(account: Account, title: str) -> dict[str, float]:
    deeds = Counter(part.person for fact in account.facts for part in fact.parts)
    people: dict[str, float] = {}
    for index, person in enumerate(account.people):
        weight = math.sqrt(1 + deeds[index] + _IN_HEADLINE * (person.surname in title))
        full_name = plain_kanji(person.full_name)
        others = {full_name, plain_kanji(person.name), full_name.replace(person.surname, "")}
        people |= {name: weight * _IN_FULL for name in others if _NOUN.fullmatch(name)} | {person.surname: weight}
    return people


def _nouns(account: Account, title: str) -> dict[str, float]:
    """Words, and the compounds that they stand in, whole or less their last word: 日本文理高校 and 日本文理."""
    compounds = Counter(noun for fact in account.facts for noun in _NOUN.findall(fact.text))
    compounds += Counter(noun[:-2] for noun in compounds.elements() if len(noun) > 3 and noun[-2:] in account.terms)
    counts = compounds | Counter({word: len(facts) for word, facts in account.terms.items() if _NOUN.fullmatch(word)})
    return {word: math.sqrt(count) + _IN_HEADLINE * (word in title) for word, count in counts.items()}
