"""Word vectors compiled into one int8 table, which is all that a worker needs of word2vec and WordNet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from models.errors import ModelError
from models.tokens import Token
from models.vectors.blend import Vector
from models.vectors.words import key_of


class VectorTable:
    """Directions only: each row is scaled to fill int8, and comes back with unit length."""

    def __init__(self, index: dict[str, int], rows: NDArray[np.int8]) -> None:
        self.index, self.rows = index, rows

    @classmethod
    def compile(cls, vectors: Mapping[str, Vector]) -> Self:
        """Synonyms have the same blend, and share a row."""
        matrix = np.stack(list(vectors.values()))
        rounded = np.rint(matrix * (127 / np.abs(matrix).max(axis=1, keepdims=True))).astype(np.int8)
        rows, row_of = np.unique(rounded, axis=0, return_inverse=True)
        return cls(dict(zip(vectors, row_of.ravel().tolist(), strict=True)), rows)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            arrays = load_file(path)
            words = arrays["words"].tobytes().decode().split("\n")
            return cls(dict(zip(words, arrays["row_of"].tolist(), strict=True)), arrays["rows"])
        except (OSError, SafetensorError, KeyError, ValueError):
            raise ModelError(f"{path} is missing or is no vector table; `gaiya train blend` makes one.") from None

    def save(self, path: Path) -> None:
        words = np.frombuffer("\n".join(self.index).encode(), np.uint8)
        row_of = np.fromiter(self.index.values(), np.int32)
        path.write_bytes(save({"words": words, "row_of": row_of, "rows": self.rows}))

    @property
    def dimensions(self) -> int:
        return int(self.rows.shape[1])

    def word(self, key: str) -> Vector:
        """Return a word's vector, or zeros as in the paper if it has none."""
        row = self.index.get(key)
        return np.zeros(self.dimensions, np.float32) if row is None else unit(self.rows[row].astype(np.float32))

    def phrase(self, tokens: Sequence[Token]) -> Vector:
        """Return a noun phrase's vector from its longest known spans. The last is the head, and counts double."""
        total = np.zeros(self.dimensions, np.float32)
        for place, span in enumerate(self.spans(tokens)):
            total += self.word(span) * (1 if place else 2)
        return unit(total)

    def spans(self, tokens: Sequence[Token]) -> list[str]:
        """Return the longest known spans, last first. Half of WordNet's nouns are more than one token."""
        found, end = [], len(tokens)
        while end:
            known = ((start, word) for start in range(end) if (word := self._spelling(tokens[start:end])))
            end, word = next(known, (end - 1, ""))
            found += [word] if word else []
        return found

    def _spelling(self, tokens: Sequence[Token]) -> str:
        written, keyed = "".join(token.surface for token in tokens), "".join(map(key_of, tokens))
        return written if written in self.index else keyed if keyed in self.index else ""


def unit(vectors: Vector) -> Vector:
    """Scale to length one along the last axis; zeros stay zeros."""
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))
    return scaled
