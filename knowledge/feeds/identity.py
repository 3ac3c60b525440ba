"""Telling a new story from an edit or a repeat.

No field can be trusted alone. Publishers change an item's id with its headline, give ten items one id, and link
several stories to one page under one title. So two items are one story only when two kinds of evidence agree.
"""

import hashlib
import unicodedata
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec

from knowledge.feeds.items import Item
from knowledge.feeds.urls import canonical

_SKETCH_SIZE = 48
_FEWEST_SAMPLES = 8  # Fewer character pairs in common than this are chance.
# The share of its character pairs that a text keeps when it is touched up, revised, and written anew.
# Two baseball articles taken at random share 0.4 about once in a hundred pairs.
_NEAR, _ALIKE, _RELATED = 0.75, 0.55, 0.4
_EDIT_SECONDS = 12 * 3600  # Less than the time between two days' reports of a series.
_TELLING_LENGTH = 20  # A shorter body, such as 詳細はこちら, says nothing of which story it belongs to.
_BOILERPLATE = 3  # A body that this many items of a document have is the site's blurb.
CANDIDATES = 16  # The most recent stories that are compared for each mark.


class Fingerprint(msgspec.Struct, frozen=True, array_like=True):
    """Enough of an item to know it again after its text is gone. Each string is a digest, or empty for no value."""

    guid: str
    url: str
    title: str
    body: str
    sketch: bytes
    stated: int | None  # The time that the publisher gave, in seconds since the epoch.
    telling: bool

    @classmethod
    def of(cls, item: Item) -> Self:
        article = item.article
        title, body = _folded(article.title), _folded(article.body)
        stated = int(article.published.timestamp()) if item.dated else None
        guid, url = _digest(canonical(item.guid)), _digest(canonical(article.url or ""))
        return cls(
            guid, url, _digest(title), _digest(body), _sketch(body or title), stated, len(body) >= _TELLING_LENGTH
        )

    @property
    def version(self) -> str:
        return f"{self.guid}/{self.url}/{self.title}/{self.body}/{self.stated}"

    @property
    def marks(self) -> list[str]:
        """Names under which to look for earlier versions."""
        return [mark for mark in dict.fromkeys((self.guid, self.url, self.body, self.title)) if mark]

    def same_words(self, other: Self) -> bool:
        return (self.title, self.body) == (other.title, other.body)


@dataclass(frozen=True)
class Listing:
    """One document's items, each story once, and what the document shows about its publisher's habits."""

    entries: list[tuple[Item, Fingerprint]]
    versions: frozenset[str]
    shared: frozenset[str]  # Ids, links and bodies that several different stories have.

    @classmethod
    def of(cls, items: Sequence[Item]) -> Self:
        entries = _distinct([(item, Fingerprint.of(item)) for item in items])
        uses = Counter(mark for _, new in entries for mark in {new.guid, new.url, new.body} if mark)
        shared = frozenset(mark for mark, count in uses.items() if count > 1)
        return cls(entries, frozenset(new.version for _, new in entries), shared)

    def earlier_version(self, new: Fingerprint, known: dict[str, Fingerprint]) -> str | None:
        """The id of the known story that `new` repeats or edits, if any."""
        if repeated := next((name for name, old in known.items() if old.version == new.version), None):
            return repeated
        # A story that the document still lists unchanged has not been edited into another of its items.
        gone = {name: old for name, old in known.items() if old.version not in self.versions}
        matches = [name for name, old in gone.items() if _became(old, new, self.shared)]
        return max(matches, key=lambda name: len({*gone[name].marks} & {*new.marks}), default=None)


def _became(old: Fingerprint, new: Fingerprint, shared: frozenset[str]) -> bool:
    """Whether an item that has left a feed and one that has appeared in it are one story."""
    addresses = [(a, b) for a, b in ((old.guid, new.guid), (old.url, new.url)) if a and b and b not in shared]
    agreeing = [b for a, b in addresses if a == b]
    same_title, close, same_time = old.title == new.title, _close_in_time(old, new), _same_time(old, new)
    same_body = old.body == new.body and new.telling and new.body not in shared
    if old.same_words(new):
        return bool(agreeing) or same_time or (close and same_body)
    overlap = 0 if new.body in shared else _overlap(old.sketch, new.sketch)
    if not agreeing:
        return same_time and (same_body or (not addresses and same_title and overlap >= _NEAR))
    if any(a != b for a, b in addresses):
        return close and (same_body or (overlap >= _NEAR and (new.url in agreeing or (same_title and same_time))))
    if not close:
        return overlap >= _NEAR and (same_title or same_body)
    hints = len(agreeing) + (new.url in agreeing) + same_time  # A link is a better witness than a bare id.
    return same_title or hints >= 3 or overlap >= (_RELATED if hints == 2 else _ALIKE)


def _distinct(entries: list[tuple[Item, Fingerprint]]) -> list[tuple[Item, Fingerprint]]:
    bodies = Counter(body for _, body in {(new.title, new.body) for _, new in entries})
    kept: list[tuple[Item, Fingerprint]] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    for item, new in entries:
        nearby = (place for mark in new.marks for place in places[mark][-CANDIDATES:])
        blurb = bodies[new.body] >= _BOILERPLATE
        place = next((p for p in nearby if _listed_twice(kept[p][1], new, item.curated, blurb)), len(kept))
        if place == len(kept):
            kept.append((item, new))
        elif _supersedes(kept[place][1], new, item.curated):
            kept[place] = item, new
        for mark in new.marks:
            places[mark].append(place)
    return kept


def _listed_twice(old: Fingerprint, new: Fingerprint, curated: bool, blurb: bool) -> bool:
    """Side by side in one document, items are different stories unless their text is the same."""
    same_guid, same_url = bool(new.guid) and old.guid == new.guid, bool(new.url) and old.url == new.url
    same_body, close = old.body == new.body and new.telling and not blurb, _close_in_time(old, new)
    if old.same_words(new):
        same_address = same_url or (same_guid and not (old.url and new.url))
        return (same_address and (close or same_guid or same_body)) or (close and same_body)
    if curated and same_guid and close and old.url == new.url:  # A correction, appended to the file.
        return old.title == new.title or _overlap(old.sketch, new.sketch) >= _NEAR
    return same_body and close and (same_url or (same_guid and not new.url))


def _supersedes(old: Fingerprint, new: Fingerprint, curated: bool) -> bool:
    """Feeds list their newest item first; files grow at the end."""
    later = (new.stated or 0) - (old.stated or 0)
    return not old.same_words(new) and (later > 0 or (later == 0 and curated))


def _same_time(old: Fingerprint, new: Fingerprint) -> bool:
    return new.stated is not None and old.stated == new.stated


def _close_in_time(old: Fingerprint, new: Fingerprint) -> bool:
    return old.stated is None or new.stated is None or abs(old.stated - new.stated) <= _EDIT_SECONDS


def character_pairs(text: str) -> set[str]:
    return set(map(str.__add__, text, text[1:]))


def _sketch(text: str) -> bytes:
    """A bottom-k sketch (Broder 1997): the smallest hashes of a text's character pairs are a fair sample of them."""
    hashes = {crc & 0xFFFF for crc in map(zlib.crc32, map(str.encode, character_pairs(text)))}
    return array("H", sorted(hashes)[:_SKETCH_SIZE]).tobytes()


def _overlap(first: bytes, second: bytes) -> float:
    """Estimate |A ∩ B| / min(|A|, |B|), which stays high when paragraphs are added."""
    sketches = array("H", first), array("H", second)
    limit = min((sketch[-1] for sketch in sketches if len(sketch) == _SKETCH_SIZE), default=0xFFFF)
    a, b = (_up_to(limit, sketch) for sketch in sketches)
    return len(a & b) / max(min(len(a), len(b)), _FEWEST_SAMPLES)


def _up_to(limit: int, values: Iterable[int]) -> set[int]:
    return {value for value in values if value <= limit}


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def _digest(text: str) -> str:
    return text and hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
