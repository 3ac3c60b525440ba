"""Mending a transcript by its sound: 大津共同だった is 大津今日どうだった.

This is a noisy channel. Of all ways to cover the transcript's morae with words, Viterbi's algorithm finds the one
that costs least: the phrasebook's cost for the words, plus a cost for each feature by which their sound differs.
Any word may also stay as it is, and a transcript that is cheaper as everyday talk is left alone.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from wordfreq import get_frequency_dict

from knowledge.hearing.expectation import Expected
from knowledge.hearing.phrasebook import DAY, EDGE, NEWS, NUMBER, OTHER, PERSON, TEAM, TERM, Entry, Phrasebook
from knowledge.hearing.sounds import Spoken, features, pronounce

# Costs are in nats.
_PER_EDIT, _EDIT_POWER = 1.4, 1.3  # One slip in a word is common, and several in one word are another word.
_PER_CERTAIN_EDIT = 3.0  # Added to the cost of an edit when Whisper is sure of what it heard.
_RESPELLING = 1.0  # Between homophones, Whisper's choice counts for something.
_SMALL_TALK = 2.0  # That a message is everyday talk.
_RARE_WORD, _PER_MORA = 9.0, 1.5  # A word that the frequency list lacks.
_EVERYDAY = 0.75  # In context, a word costs less than its frequency alone says.
_WHISPERS_SHARE = 0.7  # Whisper's score already holds about this much of a transcript's everyday cost.
_BEAM = 12.0
_MOST_EDITS, _SHORT_WORD = 0.3, 3  # As a share of a word's features beyond the first few, so は never stands for や.
_LONGEST_WORD = 12  # In morae.
_PAUSES = ("補助記号", "空白")


class Mended(NamedTuple):
    """`cost` is to be added to Whisper's own. `asks` says that the words have the shape of a question."""

    text: str
    cost: float
    asks: bool = False


class _Arc(NamedTuple):
    """A word that covers the morae up to `end`."""

    end: int
    text: str
    kind: str
    cost: float


class _Transcript:
    """A transcript as a row of morae. A word with no reading fills one place, which no other word's sound matches."""

    def __init__(self, text: str) -> None:
        self.morae: list[str] = []
        self.words: list[tuple[int, int, Spoken]] = []
        self.marks: dict[int, str] = defaultdict(str)
        for spoken in pronounce(text):
            start = len(self.morae)
            if spoken.word.pos in _PAUSES and not spoken.morae:
                self.marks[start] += spoken.word.surface
            else:
                self.morae += spoken.morae or [""]
                self.words.append((start, len(self.morae), spoken))

    def stretches(self) -> Iterator[tuple[int, int, str]]:
        for start in range(len(self.morae)):
            for end in range(start + 1, min(start + _LONGEST_WORD, len(self.morae)) + 1):
                if not self.morae[end - 1]:
                    break
                yield start, end, features(tuple(self.morae[start:end]))

    def spellings(self) -> dict[tuple[int, int], str]:
        """How each run of whole words is written."""
        runs = {}
        for first, (start, _, _) in enumerate(self.words):
            written = ""
            for _, end, spoken in self.words[first : first + _LONGEST_WORD]:
                runs[start, end] = written = written + spoken.word.surface
        return runs


class Mender:
    """Mends the guesses at one utterance, which mostly share their sounds."""

    def __init__(self, phrasebook: Phrasebook, expected: Expected, certainty: float) -> None:
        """`certainty` is the probability that Whisper gives to all its guesses. A sound outside them has the rest."""
        self._per_edit = _PER_EDIT + _PER_CERTAIN_EDIT * certainty
        self._step, self._entries = phrasebook.step, phrasebook.entries(expected)
        self._sounds = [entry.sound for entry in self._entries]
        self._allowed = np.array(
            [int((len(sound) - _SHORT_WORD) * _MOST_EDITS) if sound else -1 for sound in self._sounds]
        )
        self._near: dict[str, list[tuple[Entry, int]]] = {}
        self._written: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._entries:
            self._written[entry.text].append(entry)

    def mend(self, text: str) -> Mended:
        transcript = _Transcript(text)
        everyday = sum(_everyday_cost(spoken) for _, _, spoken in transcript.words)
        cost, path = self._cheapest(self._arcs(transcript), len(transcript.morae))
        if _SMALL_TALK + everyday <= cost:
            return Mended(text, _SMALL_TALK + everyday - _WHISPERS_SHARE * everyday)
        mended = "".join(arc.text + transcript.marks.get(arc.end, "") for arc in path)
        return Mended(mended, cost - _WHISPERS_SHARE * everyday, _asks(path[:-1]))

    def _arcs(self, transcript: _Transcript) -> dict[int, list[_Arc]]:
        arcs = defaultdict(list)
        for start, arc in chain(self._as_written(transcript), self._by_sound(transcript)):
            arcs[start].append(arc)
        return arcs

    def _as_written(self, transcript: _Transcript) -> Iterator[tuple[int, _Arc]]:
        for start, end, spoken in transcript.words:
            surface, base = spoken.word.surface, spoken.word.base
            kind, cost = (NUMBER, 0) if surface.isdecimal() else (OTHER, _everyday_cost(spoken))
            yield start, _Arc(end, surface, kind, cost)
            for entry in self._written.get(base, ()):  # The lists have 辞める, and so vouch for 辞め.
                if entry.kind == TERM:
                    yield start, _Arc(end, surface, TERM, entry.cost)
        for (start, end), written in transcript.spellings().items():
            for entry in self._written.get(written, ()):
                yield start, _Arc(end, written, entry.kind, entry.cost)

    def _by_sound(self, transcript: _Transcript) -> Iterator[tuple[int, _Arc]]:
        stretches = list(transcript.stretches())
        self._look_up(list({sound for _, _, sound in stretches} - self._near.keys()))
        for start, end, sound in stretches:
            for entry, edits in self._near[sound]:
                cost = entry.cost + _RESPELLING + self._per_edit * edits**_EDIT_POWER
                yield start, _Arc(end, entry.text, entry.kind, cost)

    def _look_up(self, sounds: list[str]) -> None:
        distances = cdist(sounds, self._sounds, scorer=Levenshtein.distance, dtype=np.int16)
        for sound, edits in zip(sounds, distances, strict=True):
            self._near[sound] = [(self._entries[i], int(edits[i])) for i in np.flatnonzero(edits <= self._allowed)]

    def _cheapest(self, arcs: dict[int, list[_Arc]], length: int) -> tuple[float, Sequence[_Arc]]:
        # For each place, the cheapest path to it by the class of its last word.
        best: list[dict[str, tuple[float, tuple[_Arc, ...]]]] = [{EDGE: (0, ())}, *({} for _ in range(length + 1))]
        arcs[length] = [_Arc(length + 1, "", EDGE, 0)]
        for start, paths in enumerate(best[:-1]):
            limit = min((cost for cost, _ in paths.values()), default=0) + _BEAM
            for previous, (cost, path) in paths.items():
                for arc in arcs[start] if cost <= limit else ():
                    total = cost + self._step(previous, arc.kind) + arc.cost
                    if arc.kind not in best[arc.end] or total < best[arc.end][arc.kind][0]:
                        best[arc.end][arc.kind] = total, (*path, arc)
        return best[-1][EDGE]


def _asks(words: Sequence[_Arc]) -> bool:
    """Whether the words name something, and end as a pattern does or in the past tense."""
    has_name = any(word.kind in (TEAM, PERSON, NEWS, DAY) for word in words)
    return has_name and (words[-1].kind != OTHER or words[-1].text.endswith("た"))


def _everyday_cost(spoken: Spoken) -> float:
    """-log P of a word in Japanese at large."""
    if frequency := get_frequency_dict("ja", "small").get(spoken.word.surface.lower()):
        return _EVERYDAY * -math.log(frequency)
    return _RARE_WORD + _PER_MORA * len(spoken.morae)
