"""Section 4 of Yoshino and Kawahara: how much a pattern matters to a domain. Equations keep the paper's numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import exp, log, sqrt
from typing import Generic, TypeVar

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import betaln, gammaln

from knowledge.domain.patterns import Counts, Pattern

K = TypeVar("K", bound=Hashable)
WordScore = Callable[[str], float]
PatternScore = Callable[[Pattern], float]


def _most_likely(log_likelihood: Callable[[float], float]) -> float:
    """The concentration that best explains the counts. A bounded search cannot diverge, as Newton's method can."""
    return exp(minimize_scalar(lambda x: -log_likelihood(exp(x)), bounds=(-7, 7), method="bounded").x)


def dirichlet_concentration(counts: Counter[K], vocabulary: int) -> float:
    """α or β: the symmetric Dirichlet prior under which these counts are most likely."""
    c = np.array(list(counts.values()), dtype=float)
    return _most_likely(
        lambda a: gammaln(vocabulary * a) - gammaln(c.sum() + vocabulary * a) + (gammaln(c + a) - gammaln(a)).sum()
    )


class TfIdf:
    """Equations 1 to 3."""

    def __init__(self, counts: Counter[str], documents_with: Counter[str], documents: int, vocabulary: int) -> None:
        self._counts, self._documents_with, self._documents = counts, documents_with, documents
        self.alpha = dirichlet_concentration(counts, vocabulary)
        self.beta = dirichlet_concentration(documents_with, vocabulary)
        self._total = counts.total() + vocabulary * self.alpha

    def __call__(self, word: str) -> float:
        tf = (self._counts[word] + self.alpha) / self._total  # (2)
        inverse_frequency = (self._documents + self.beta) / (self._documents_with[word] + self.beta)  # (3)
        return tf * log(inverse_frequency)  # (1)


class NaiveBayes(Generic[K]):
    """Equations 4 and 5: the chance that a text is of the domain, given one word or pattern in it."""

    def __init__(self, domain: Counter[K], background: Counter[K]) -> None:
        self.domain, self.overall = domain, domain + background
        self.x = domain.total() / self.overall.total()  # (5)
        inside, total = np.array([(domain[word], count) for word, count in self.overall.items()], dtype=float).T
        x = self.x
        self.gamma = _most_likely(
            lambda g: (betaln(inside + x * g, total - inside + (1 - x) * g) - betaln(x * g, (1 - x) * g)).sum()
        )

    def __call__(self, word: K) -> float:
        return (self.domain[word] + self.x * self.gamma) / (self.overall[word] + self.gamma)  # (4)


def geometric_mean(predicate: WordScore, argument: WordScore, *, classes: bool = False) -> PatternScore:
    """Sections 4.1 and 4.2. With `classes`, a name counts as its class, which is what section 4.3 backs off to."""
    return lambda p: sqrt(predicate(p.predicate) * argument(p.kind if classes else p.argument))


def class_sums(seen: Counter[Pattern], score: PatternScore) -> dict[tuple[str, str, str], float]:
    """Section 4.3: (person) ガ 打つ scores the sum of 金本 ガ 打つ, 阿部 ガ 打つ and the rest."""
    sums: dict[tuple[str, str, str], float] = defaultdict(float)
    for pattern in seen:
        sums[pattern.classed] += score(pattern)
    return dict(sums)


def looked_up(sums: Mapping[tuple[str, str, str], float], back_off: PatternScore | None = None) -> PatternScore:
    return lambda p: sums[p.classed] if p.classed in sums else back_off(p) if back_off else 0.0


def paper_models(domain: Counts, background: Counts) -> dict[tuple[str, str], PatternScore]:
    """The rows of table 1, by measure and by what it learns from."""
    tf_predicate = TfIdf(
        domain.predicates, domain.predicate_documents, domain.documents, len(domain.predicates | background.predicates)
    )
    tf_argument = TfIdf(
        domain.arguments, domain.argument_documents, domain.documents, len(domain.arguments | background.arguments)
    )
    predicate, argument = (
        NaiveBayes(domain.predicates, background.predicates),
        NaiveBayes(domain.arguments, background.arguments),
    )
    pairs = class_sums(domain.patterns, geometric_mean(predicate, argument))
    triples = class_sums(domain.patterns, NaiveBayes(domain.patterns, background.patterns))
    back_off = geometric_mean(predicate, argument, classes=True)
    return {
        ("TF-IDF", "predicate"): lambda p: tf_predicate(p.predicate),
        ("TF-IDF", "argument"): lambda p: tf_argument(p.kind),
        ("TF-IDF", "argument + predicate"): looked_up(
            class_sums(domain.patterns, geometric_mean(tf_predicate, tf_argument))
        ),
        ("NB", "predicate"): lambda p: predicate(p.predicate),
        ("NB", "argument"): lambda p: argument(p.kind),
        ("NB", "argument + predicate"): looked_up(pairs),
        ("NB", "argument + predicate + back-off"): looked_up(pairs, back_off),
        ("NB", "triple"): looked_up(triples),
        ("NB", "triple + back-off"): looked_up(triples, back_off),
    }
