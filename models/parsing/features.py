"""What the dependency model sees, and its weights.

A candidate's score sums a weight for each pair of a feature of the dependent and a feature of the candidate, or of the
way between the two. One array look-up gives all pairs in a sentence.
"""

from array import array
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from models.parsing.chunks import Chunk

# Weights are stored as whole multiples of 1 / SCALE.
SCALE = 25
WAY_FEATURES = 40
_PLACES = {"": 0, "、": 1, "end": 2}


class Sketch(NamedTuple):
    """All that the model sees of one phrase."""

    role: str
    ending: str
    category: str
    place: str
    transitive: bool
    dative: bool
    word: str
    marker: str


def sketch(phrase: Chunk, phrases: int) -> Sketch:
    last, form, marker = phrase.words[-1], phrase.form, phrase.marker
    role = "predicate" if form == "verb" or form == "noun" else form or phrase.kind
    ending = marker[-4:] or ("連体" if phrase.adnominal else (phrase.tail[-1] if phrase.tail else last).form)
    category = phrase.kind if phrase.kind != "noun" else "time" if phrase.time else phrase.actor or last.detail
    place = "end" if phrase.index == phrases - 1 else "、" if phrase.pause == "、" or phrase.pause == " " else ""
    category = "number" if category == "record" else category
    return Sketch(role, ending, category, place, phrase.valency.transitive, phrase.valency.dative, last.lemma, marker)


def dependent_features(phrase: Sketch) -> list[str]:
    role, ending, category, place, _, _, word, marker = phrase
    return [f"p{place}", f"e{role}|{ending}{place}", f"c{category}|{role}|{ending}", f"w{word}|{marker}"]


def parent_features(phrase: Sketch) -> list[str]:
    role, ending, category, place, transitive, dative, word, _ = phrase
    return [
        f"P{role}{place}",
        f"E{role}|{ending}{place}",
        f"C{category}",
        f"V{role}{transitive:d}{dative:d}",
        f"W{word}",
    ]


def way_features(phrase: Chunk, options: list[Chunk], sketches: list[Sketch]) -> list[tuple[int, int, int, int, int]]:
    """For each candidate: its rank, its distance, the commas and topics passed, its cases, and its likeness."""
    _, _, category, _, _, _, word, marker = sketches[phrase.index]
    ways, commas, passed = [], 0, phrase.index + 1
    for rank, option in enumerate(options):
        index, markers = option.index, option.markers
        other, distance = sketches[index], index - phrase.index - 1
        while passed < index:
            commas += sketches[passed].place == "、"
            passed += 1
        ways.append((
            (rank if rank < 3 else 3) + 4 * _PLACES[other.place],
            12 + (distance if distance < 5 else 5),
            18 + (commas if commas < 2 else 2) + 3 * ("は" in markers),
            24 + (marker in markers) + 2 * ("が" in markers) + 4 * ("を" in markers),
            32 + (category == other.category) + 2 * (word[-1] == other.word[-1]) + 4 * (option.depth != phrase.depth),
        ))  # fmt: skip
    return ways


class Weights:
    """The weights as one table, with a row for each feature of a dependent. Row and column 0 stand for the unseen."""

    def __init__(self, rows: Mapping[str, Mapping[str, int]]) -> None:
        ways = [str(way) for way in range(WAY_FEATURES)]
        used = Counter(name for row in rows.values() for name in row)
        # The commonest columns come first, so that they share lines of the processor's cache.
        columns = ["", *dict.fromkeys([*ways, *(name for name, _ in used.most_common())])]
        self._rows = {name: i for i, name in enumerate(rows, 1)}
        self._columns = {name: i for i, name in enumerate(columns)}
        self._table = np.zeros((len(rows) + 1, len(columns)), np.int8)
        for name, row in rows.items():
            self._table[self._rows[name], [self._columns[column] for column in row]] = list(row.values())
        self._ways = self._table[:, 1 : WAY_FEATURES + 1].astype(np.int32)
        self._ids = lru_cache(maxsize=30_000)(self._look_up)

    def _look_up(self, phrase: Sketch) -> bytes:
        rows = [self._rows.get(name, 0) for name in dependent_features(phrase)]
        return array("i", rows + [self._columns.get(name, 0) for name in parent_features(phrase)]).tobytes()

    def scores(self, sketches: list[Sketch]) -> tuple[list[list[int]], list[list[int]]]:
        """For each phrase as a dependent: the score of every phrase as its parent, and of every feature of a way."""
        ids = np.frombuffer(b"".join(map(self._ids, sketches)), np.int32).reshape(len(sketches), -1).T
        rows, columns = ids[:4], ids[4:]  # Each is (feature, phrase).
        cells = rows[:, None, :, None] * self._table.shape[1] + columns[None, :, None, :]
        pairs = self._table.take(cells).sum(axis=(0, 1), dtype=np.int32)
        return pairs.tolist(), self._ways.take(rows, axis=0).sum(axis=0).tolist()
