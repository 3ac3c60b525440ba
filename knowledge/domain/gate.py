"""Learning whether a text is of the domain.

Naive Bayes counts 試合, 選手 and 監督 as three signs of baseball, and so lets in every other sport. Logistic regression
weighs them together.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from knowledge.domain.importance import Gate

L2 = 0.5
FEWEST_TEXTS = 3
SMALLEST_WEIGHT = 0.05


def learn_gate(domain: Sequence[set[str]], background: Sequence[set[str]]) -> Gate:
    """Each text is its set of terms. The two sides count equally, however many texts each has."""
    texts = [*domain, *background]
    common = sorted(term for term, count in Counter(t for text in texts for t in text).items() if count >= FEWEST_TEXTS)
    matrix = _design(texts, {term: i for i, term in enumerate(common)})
    signs = np.repeat([1.0, -1.0], [len(domain), len(background)])
    shares = np.where(signs > 0, len(background) / len(domain), 1.0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margins = signs * (matrix @ weights[1:] + weights[0])
        slopes = -shares * signs * expit(-margins)
        value = shares @ np.logaddexp(0, -margins) + L2 / 2 * weights[1:] @ weights[1:]
        return value, np.concatenate([[slopes.sum()], matrix.T @ slopes + L2 * weights[1:]])

    bias, *fitted = minimize(loss, np.zeros(len(common) + 1), jac=True, method="L-BFGS-B").x.round(2).tolist()
    return Gate(bias, {term: w for term, w in zip(common, fitted, strict=True) if abs(w) >= SMALLEST_WEIGHT})


def _design(texts: Sequence[set[str]], columns: dict[str, int]) -> csr_matrix:
    cells = [(len(text) ** -0.5, row, columns[t]) for row, text in enumerate(texts) for t in text if t in columns]
    values, rows, found = np.array(cells).reshape(-1, 3).T
    return csr_matrix((values, (rows.astype(int), found.astype(int))), shape=(len(texts), len(columns)))
