"""Equations 1 to 6 of Aso et al. (2019): a noun's vector as a blend of its synonyms and hypernyms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


@dataclass(frozen=True)
class Taxonomy:
    """The three WordNet look-ups of the paper."""

    synsets: Mapping[str, Sequence[str]]  # W2S, equation 4: the concepts that hold a word.
    words: Mapping[str, Sequence[str]]  # S2W, equation 5: the words of a concept.
    hypernyms: Mapping[str, Sequence[str]]  # S2H, equation 6: the concepts just above a concept.


class Blend:
    """The paper does not say what a word without a vector adds. Here it adds nothing: None is left out of every
    mean, and the weights that remain are scaled to sum to one.
    """

    def __init__(self, vectors: Mapping[str, Vector], taxonomy: Taxonomy, *, ratio: float = 0.4, depth: int = 2):
        self._vectors, self._taxonomy = vectors, taxonomy
        self._ratio, self._depth = ratio, depth

    def word(self, w: str) -> Vector | None:
        """V(w), equation 1."""
        blended = _mean(self._synset(s, self._depth) for s in self._taxonomy.synsets.get(w, ()))
        return self._vectors.get(w) if blended is None else blended

    def _synset(self, s: str, d: int, path: frozenset[str] = frozenset()) -> Vector | None:
        """SV(s, d), equation 2. `path` guards against the few cycles in WordNet 3.0."""
        own = self._words(self._taxonomy.words.get(s, ()))
        hypernyms = [h for h in self._taxonomy.hypernyms.get(s, ()) if h not in path]
        if not hypernyms or d == 0:
            return own
        if own is None:
            return _mean(self._synset(h, d, path | {s}) for h in hypernyms)
        above = _mean(self._synset(h, d - 1, path | {s}) for h in hypernyms)
        return own if above is None else (1 - self._ratio) * own + self._ratio * above

    def _words(self, ws: Iterable[str]) -> Vector | None:
        """WV(ws), equation 3."""
        return _mean(self._vectors.get(w) for w in ws)


def _mean(vectors: Iterable[Vector | None]) -> Vector | None:
    present = [vector for vector in vectors if vector is not None]
    return np.mean(present, axis=0, dtype=np.float32) if present else None
