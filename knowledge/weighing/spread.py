"""Several stories side by side, so that one array operation serves all their clauses."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import numpy as np

from knowledge.weighing.pages import Page
from knowledge.weighing.records import Floats, Indices


class Spread:
    """Clauses are numbered through all the stories, and run along the last axis of every array.

    For each clause, `story` and `sentence` are numbered likewise, and `place` is its sentence's number in its story.
    """

    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.texts = [text for page in pages for text in page.texts]
        self.facts = [fact for page in pages for fact in page.account.facts]
        sizes = [len(page.texts) for page in pages]
        self.starts = list(accumulate(sizes[:-1], initial=0))
        self.story = np.repeat(np.arange(len(pages)), sizes)
        self.place = np.concatenate([page.sentences for page in pages])
        opens = np.ones(len(self), np.bool_)
        opens[1:] = self.place[1:] != self.place[:-1]
        opens[self.starts] = True
        self.sentence = np.cumsum(opens) - 1
        self._openings = np.flatnonzero(opens)
        self._text = "\n".join(self.texts)
        self._ends = list(accumulate(len(text) + 1 for text in self.texts))

    def __len__(self) -> int:
        return len(self.texts)

    def where(self, holders: Callable[[Page], Iterable[int]]) -> list[int]:
        """The clauses that `holders` picks out of each page."""
        return [start + index for start, page in zip(self.starts, self.pages, strict=True) for index in holders(page)]

    def with_terms(self, terms: Sequence[str]) -> list[int]:
        return self.where(lambda page: page.account.facts_with(terms))

    def with_letters(self, letters: str) -> list[int]:
        found, start = [], self._text.find(letters) if letters else -1
        while start >= 0:
            found.append(bisect_right(self._ends, start))
            start = self._text.find(letters, self._ends[found[-1]])
        return found

    def marked(self, *lists: Sequence[int]) -> Floats:
        """[lists, clauses]: how often each list has each clause."""
        places = [row * len(self) + clause for row, clauses in enumerate(lists) for clause in clauses]
        counts = np.bincount(np.array(places, np.int64), minlength=len(lists) * len(self))
        return counts.reshape(len(lists), len(self)).astype(np.float32)

    def by_sentence(self, values: Floats) -> Floats:
        """For each sentence, the most that any of its clauses has."""
        return np.maximum.reduceat(values, self._openings, axis=-1)

    def by_story(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def nearby(self, by_sentence: Floats, clauses: Indices, steps: Sequence[int]) -> Floats:
        """[steps, ..., clauses]: the values of the sentences so many steps away in the body of the same story."""
        others = self.sentence[clauses] + np.array(steps)[:, None]
        firsts = self._openings.take(others, mode="clip")
        is_near = (self.sentence[firsts] == others) & (self.story[firsts] == self.story[clauses])
        near: Floats = by_sentence.take(others, axis=-1, mode="clip") * (is_near & (self.place[firsts] > 0))
        return np.moveaxis(near, -2, 0)
