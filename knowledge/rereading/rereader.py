"""A second opinion on the likeliest clauses, from the one part of answering that knows what words mean.

It takes ten times as long as all the rest of a turn, so it is asked only where it may change the reply.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from knowledge.rereading.windows import Window, windows_of
from knowledge.weighing.records import Evidence

if TYPE_CHECKING:
    from knowledge.rereading.finder import Finder

_HOPELESS, _SURE = 0.25, 0.9  # Chances by the network that reading seldom overturns.
_PRESENT = 0.8  # The chance of all clauses together from which the answer is searched for further down.
_FURTHER, _BRIEFLY = (6, 0.02), (2, 0.1)  # The most windows to read, and the least chance of one.
_SETTLED = 0.75  # The chance of one window at which reading stops.
_OF_NETWORK, _OF_FINDER = 0.75, 0.5  # The weights of their log odds. The two see some of the same evidence.
_EMPHASIS = 3  # How many of the asker's words the answer's own are worth, in cutting down a long clause.


@cache
def finder() -> "Finder":
    """Loaded at first need, so that a command that meets no doubt never imports PyTorch."""
    from knowledge.rereading.finder import Finder

    return Finder.load()


def reread(evidence: Evidence, chances: Sequence[float]) -> list[float]:
    """The shortlist's chances anew. The clauses that are not read share the fortunes of "none of these"."""
    windows = windows_of(evidence.shortlist, chances)
    if not _is_in_doubt(windows):
        return list(chances)
    found: list[float] = []
    for window in _worth_reading(windows):
        found.append(_read(evidence, window))
        before, after = _revised(windows[: len(found)], found)
        if after[:-1].max() >= _SETTLED:
            break
    *gains, of_rest = (after / before).tolist()
    gain_of = {id(match): gain for window, gain in zip(windows, gains, strict=False) for match in window.matches}
    return [chance * gain_of.get(id(match), of_rest) for match, chance in zip(evidence.shortlist, chances, strict=True)]


def _worth_reading(windows: Sequence[Window]) -> list[Window]:
    """Of a paraphrase, the network often knows that the story has the answer, but not which sentence."""
    most, least = _FURTHER if sum(window.chance for window in windows) >= _PRESENT else _BRIEFLY
    return [windows[0], *(window for window in windows[1:most] if window.chance >= least)]


def _revised(read: Sequence[Window], found: Sequence[float]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The chances of these windows and, last, of none of them: before they were read, and after."""
    before = np.array([*(window.chance for window in read), max(1e-4, 1 - sum(window.chance for window in read))])
    odds = before**_OF_NETWORK * np.exp(_OF_FINDER * np.array([*found, 0.0]))
    return before, odds / odds.sum()


def _is_in_doubt(windows: Sequence[Window]) -> bool:
    """A headline is no rival to a sentence of its own story."""
    story = [window for window in windows if window.matches[0].entry is windows[0].matches[0].entry]
    sentences = [window.chance for window in story if window.matches[0].clause.sentence]
    best = sum(window.chance for window in story) - sum(sentences[1:])
    return best < _SURE and sum(window.chance for window in windows) > _HOPELESS


def _read(evidence: Evidence, window: Window) -> float:
    """The log odds that the window has the answer. Its best match learns where, so that no cut can lose it."""
    pair = finder().pair(evidence.question, evidence.earlier, window)
    logits = np.array(finder().logits(pair))
    if span := pair.spans[logits.argmax()]:
        match = window.matches[0]
        match.filler = window.clause_at(span.start)
        match.facts = tuple(sorted({*match.facts, match.filler}))
        match.words += (window.text[span.start : span.stop + 2],) * _EMPHASIS
    return float(np.logaddexp.reduce(logits))
