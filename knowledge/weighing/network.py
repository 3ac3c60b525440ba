"""The small network that turns evidence into chances.

It sums each clause's clues into one vector, lets every clause see the best of its rivals, and scores "none of these"
beside them. The same function runs on NumPy to answer, so that answering needs no PyTorch, and on PyTorch to train.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file

from knowledge.weighing.records import Floats

WEIGHTS = Path(__file__).with_name("weights.safetensors")
Array = Any  # Of NumPy or of PyTorch.
_UNLIKELY = 1e4


def shapes(clue_features: int, clause_features: int, narrow: int = 32, wide: int = 64) -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each layer."""
    return {
        "clue": (clue_features, narrow),
        "trace": (narrow, narrow),
        "clause": (clause_features + 3 * narrow, wide),
        "direct": (clause_features + 3 * narrow, 1),
        "own": (wide, wide),
        "rivals": (wide, wide),
        "score": (wide, 1),
        "doubt": (wide, narrow),
        "none": (narrow, 1),
    }


def logits(
    xp: ModuleType,
    weights: Mapping[str, Array],
    features: tuple[Array, Array],
    masks: tuple[Array, Array],
    drop: Callable[[Array], Array] = lambda values: values,
) -> Array:
    """[batch, clauses + 1], of which the last is "none of these".

    `features` are an `Evidence`'s, with a batch axis in front. `masks` are 0 for padding, and are
    [batch, 1, clues, 1] and [batch, clauses, 1].
    """

    def linear(name: str, values: Array) -> Array:
        return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def rectified(name: str, values: Array) -> Array:
        return linear(name, values).clip(min=0)

    (of_clues, of_clauses), (is_clue, is_clause) = features, masks
    batch, clauses, clues, width = of_clues.shape
    traces = rectified("trace", rectified("clue", of_clues.reshape(batch, clauses * clues, width)))
    traces = traces.reshape(batch, clauses, clues, -1) * is_clue  # [batch, clauses, clues, narrow]
    total = traces.sum(2)
    seen = xp.concatenate([drop(of_clauses), total / 3, total / is_clue.sum(2).clip(min=1), xp.amax(traces, 2)], -1)
    each = drop(rectified("clause", seen)) * is_clause  # [batch, clauses, wide]
    best = xp.amax(each, 1)[:, None]  # [batch, 1, wide]
    scores = linear("score", (linear("own", each) + linear("rivals", best)).clip(min=0)) + linear("direct", seen)
    return xp.concatenate([scores + _UNLIKELY * (is_clause - 1), linear("none", rectified("doubt", best))], 1)[..., 0]


class Network:
    """Several networks trained from different seeds, whose chances are averaged. They take the place of a batch."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights, self._members = weights, len(weights["none.bias"])

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        return cls(load_file(path))

    def chances(self, of_clues: Floats, of_clauses: Floats) -> list[float]:
        """For each clause of an `Evidence`'s shortlist. What they lack of 1 is the chance that none answers."""
        clauses, clues, width = of_clues.shape
        of_clues = of_clues if clues else np.zeros((clauses, 1, width), np.float32)
        features = np.stack([of_clues] * self._members), np.stack([of_clauses] * self._members)
        masks = np.full((1, 1, of_clues.shape[1], 1), bool(clues), np.float32), np.ones((1, clauses, 1), np.float32)
        scores = logits(np, self._weights, features, masks)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: list[float] = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)[:-1].tolist()
        return chances
