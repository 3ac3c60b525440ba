"""A second opinion on the likeliest clauses, from the one part of answering that knows what words mean.

It takes ten times as long as all the rest of a turn, so it is asked only where it may change the reply.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from knowledge.rereading.windows import Window, windows_of
from knowledge.weighing.records import Evidence

if TYPE_CHECKING:
    from knowledge.rereading.finder import Finder

_HOPELESS, _SURE = 0.25, 0.9  # Chances by the network that reading seldom overturns.
_MOST_WINDOWS, _LEAST_CHANCE = 3, 0.05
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
    read = windows[:1] + [window for window in windows[1:_MOST_WINDOWS] if window.chance >= _LEAST_CHANCE]
    before = np.array([*(window.chance for window in read), max(1e-4, 1 - sum(window.chance for window in read))])
    found = np.array([*(_OF_FINDER * _read(evidence, window) for window in read), 0.0])
    odds = before**_OF_NETWORK * np.exp(found)
    *gains, of_rest = (odds / odds.sum() / before).tolist()
    gain_of = {id(match): gain for window, gain in zip(read, gains, strict=True) for match in window.matches}
    return [chance * gain_of.get(id(match), of_rest) for match, chance in zip(evidence.shortlist, chances, strict=True)]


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
