"""Where the stories have each clue: as a term, in the asker's letters, through a kindred word, or in part."""

import re
from collections.abc import Sequence

import numpy as np

from knowledge.weighing.clues import TRAITS, Clue
from knowledge.weighing.records import Floats, Indices
from knowledge.weighing.spread import Spread

_WORTH = np.array([1, 1, 0.7, 0.5], np.float32)[:, None, None]  # Of each way.
_KANJI = re.compile("[一-龥]")


class Traces:
    """`strength` is [clues, clauses], a rough blend of the four ways. `shares` are the clues' weights, summing to 1."""

    def __init__(self, clues: Sequence[Clue], spread: Spread) -> None:
        self.clues, self._spread = clues, spread
        pieces = [_pieces(clue.letters) for clue in clues]
        ways = spread.marked(
            *(spread.with_terms(clue.terms) for clue in clues),
            *(spread.with_letters(clue.letters) for clue in clues),
            *(spread.with_terms(clue.kin_terms) + self._with_any(clue.kin_letters) for clue in clues),
            *map(self._with_any, pieces),
        ).reshape(len(_WORTH), len(clues), len(spread))
        ways[-1] /= np.array([len(own) or 1 for own in pieces])[:, None]
        self._ways: Floats = np.minimum(ways, 1)  # [ways, clues, clauses]
        self.strength: Floats = (self._ways * _WORTH).max(axis=0)
        weights = np.array([clue.weight for clue in clues], np.float32)
        self.shares: Floats = weights / (weights.sum() or 1)

    def features(self, clauses: Indices) -> Floats:
        """[clauses, clues, features]: how each clue is met in each of these clauses, and around it."""
        spread, ways = self._spread, self._ways
        sentence, story = spread.sentence[clauses], spread.story[clauses]
        found = ways[:2].max(axis=0)
        in_sentence = spread.by_sentence(np.stack([found, self.strength]))
        sentences = np.add.reduceat(in_sentence[0], spread.sentence[spread.starts], axis=-1)
        so_far = np.cumsum(found, axis=-1)
        traits = np.array(
            [(*clue.traits, anywhere) for clue, anywhere in zip(self.clues, found.any(axis=1), strict=True)]
        )
        layers = (
            ways[..., clauses],
            spread.by_sentence(ways)[..., sentence],
            spread.by_story(ways)[..., story],
            *spread.nearby(in_sentence, clauses, (-2, -1, 1)),
            spread.by_story(found * (spread.place == [[[0]], [[1]]]))[..., story],  # In the headline, and the lead.
            [((sentences > 0) / np.maximum(sentences, 1))[:, story]],  # How well it tells the story's sentences apart.
            [so_far[:, clauses] > (so_far - found)[:, spread.starts][:, story]],  # Whether the story has had it yet.
            np.repeat(traits.reshape(-1, TRAITS + 1).T[..., None], len(clauses), axis=-1),
        )
        return np.concatenate(layers, dtype=np.float32).T

    def _with_any(self, words: Sequence[str]) -> list[int]:
        return [clause for word in words for clause in self._spread.with_letters(word)]


def _pieces(letters: str) -> list[str]:
    """A word's kanji one by one, or else its pairs of letters: 駒苫 is in 駒大苫小牧."""
    return _KANJI.findall(letters) or [letters[start : start + 2] for start in range(min(len(letters) - 1, 6))]
