"""Finding the sentences that sound like a transcript: 大津共同だった may be 大津今日どうだった.

A beam search covers the transcript's morae with words. A sentence costs what the grammar asks for its words, plus a
price for each feature by which their sound differs. Any word may also stay as it is. Costs are in nats.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, pairwise, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from knowledge.hearing.expectation import Expected
from knowledge.hearing.grammar import END, START, Token
from knowledge.hearing.phrasebook import Entry, Phrasebook
from knowledge.hearing.sounds import Transcript, features

_PER_EDIT = 2.8  # About what the two passes together charge when the sentences are ranked.
_RESPELLING = 1.0  # Between homophones, Whisper's choice counts for something.
_MOST_EDITS = 0.34  # As a share of a word's features.
_WORDS_PER_SOUND, _PATHS, _BEAM = 14, 12, 12.0
_END = Entry("", END, 1, 1, (), "")


class Sentence(NamedTuple):
    """`cost` is -log P of the words."""

    text: str
    words: tuple[Entry, ...]
    sound: str
    cost: float


class _Arc(NamedTuple):
    """A word that covers some morae, and the cost of its having been heard so."""

    start: int
    end: int
    entry: Entry
    cost: float


class _Path(NamedTuple):
    cost: float
    grammar_cost: float
    before: tuple[Token, Token]
    arcs: tuple[_Arc, ...]


class Mender:
    """Mends the transcripts of one utterance, each of which may borrow the words of the others."""

    def __init__(self, phrasebook: Phrasebook, expected: Expected, transcripts: Sequence[Transcript]) -> None:
        self._chance = cache(phrasebook.grammar.chance)
        self._own = {word: list(phrasebook.as_written(word)) for each in transcripts for _, _, word in each.words}
        entries = _distinct(chain(phrasebook.entries(expected), *self._own.values()))
        self._near = _near({sound for each in transcripts for _, _, sound in each.stretches()}, entries)
        self._spelled: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._spelled[entry.text].append(entry)

    def mend(self, transcript: Transcript) -> list[Sentence]:
        """The likeliest sentences that sound like the transcript."""
        return self._search(transcript, chain(self._as_written(transcript), self._by_sound(transcript)))

    def leave(self, transcript: Transcript) -> Sentence:
        """The transcript as it is, at the cost of its likeliest reading."""
        return self._search(transcript, self._as_written(transcript))[0]

    def _as_written(self, transcript: Transcript) -> Iterator[_Arc]:
        for start, end, spoken in transcript.words:
            yield from (_Arc(start, end, entry, 0) for entry in self._own[spoken])
        for (start, end), written in transcript.spellings().items():
            yield from (_Arc(start, end, entry, 0) for entry in self._spelled.get(written, ()))

    def _by_sound(self, transcript: Transcript) -> Iterator[_Arc]:
        for start, end, sound in transcript.stretches():
            yield from (_Arc(start, end, entry, cost) for entry, cost in self._near[sound])

    def _search(self, transcript: Transcript, arcs: Iterable[_Arc]) -> list[Sentence]:
        length = len(transcript.morae)
        reaching = defaultdict(list, {0: [_Path(0, 0, (START, START), ())]})
        ordered = [*sorted(arcs, key=attrgetter("start")), _Arc(length, length + 1, _END, 0)]
        for start, leaving in groupby(ordered, attrgetter("start")):
            for path, arc in product(_best(reaching[start]), leaving):
                reaching[arc.end].append(self._extend(path, arc))
        return [_sentence(path, transcript) for path in _best(reaching[length + 1])]

    def _extend(self, path: _Path, arc: _Arc) -> _Path:
        token = arc.entry.token
        step = -math.log(self._chance(path.before, token, arc.entry.in_kind) * arc.entry.in_token)
        return _Path(path.cost + step + arc.cost, path.grammar_cost + step, (path.before[1], token), (*path.arcs, arc))


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    """Of a word that several sources give, the likeliest entry."""
    return list(
        {(each.text, each.token, each.sound): each for each in sorted(entries, key=_price, reverse=True)}.values()
    )


def _price(entry: Entry) -> float:
    return -math.log(entry.in_kind * entry.in_token)


def _near(sounds: set[str], entries: list[Entry]) -> dict[str, list[tuple[Entry, float]]]:
    """For each sound, the likeliest words that may have been heard as it, and the cost of that."""
    near = {}
    lengths = np.array([len(entry.sound) for entry in entries])
    prices, allowed = np.array([_price(entry) for entry in entries]), (lengths * _MOST_EDITS).astype(int)
    spelled = np.array([entry.sound for entry in entries], dtype=object)
    for length, group in groupby(sorted(sounds, key=len), len):
        alike, fitting = list(group), np.flatnonzero(abs(lengths - length) <= allowed)
        distances = cdist(alike, spelled[fitting], scorer=Levenshtein.distance, dtype=np.int16)
        for sound, edits, is_near in zip(alike, distances, distances <= allowed[fitting], strict=True):
            found, costs = fitting[is_near], _RESPELLING + _PER_EDIT * edits[is_near]
            best = np.argsort(prices[found] + costs, kind="stable")[:_WORDS_PER_SOUND]
            near[sound] = [(entries[found[i]], float(costs[i])) for i in best]
    return near


def _best(paths: list[_Path]) -> list[_Path]:
    """The cheapest paths that differ in their text or in the classes of their last words."""
    kept: dict[tuple[str, tuple[Token, Token]], _Path] = {}
    paths.sort(key=attrgetter("cost"))
    for path in paths:
        if len(kept) == _PATHS or path.cost > paths[0].cost + _BEAM:
            break
        kept.setdefault(("".join(arc.entry.text for arc in path.arcs), path.before), path)
    return list(kept.values())


def _sentence(path: _Path, transcript: Transcript) -> Sentence:
    """Whisper's punctuation is kept between words that were not mended."""
    arcs = path.arcs[:-1]
    marks = [
        "" if arc.cost or following.cost else transcript.marks.get(arc.end, "") for arc, following in pairwise(arcs)
    ]
    words = tuple(arc.entry for arc in arcs)
    text = "".join(word.text + mark for word, mark in zip(words, [*marks, ""], strict=True))
    return Sentence(text, words, features(sum((word.morae for word in words), ())), path.grammar_cost)
