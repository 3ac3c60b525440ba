"""Predicates that mean the same, or the opposite, within a domain.

Vectors and shared arguments cannot tell 勝つ from 敗れる, and WordNet alone joins senses that the domain never uses.
So WordNet proposes each pair, and the other two must confirm it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from math import log, sqrt
from pathlib import Path

import models
from knowledge.domain.pack import Sense
from knowledge.domain.patterns import LIGHT_VERBS, Counts
from models.errors import ModelError
from models.tokens import tokenise
from models.vectors.table import VectorTable

VECTORS = Path(models.__file__).parent / "talk" / "weights" / "vectors.safetensors"
FEWEST_USES = 4
# The geometric mean of the two cosines that confirms a pair.
CONFIRMED = 0.33

Contexts = dict[tuple[str, str], float]


@dataclass(frozen=True)
class Thesaurus:
    """General knowledge of words: their concepts, the opposites of those, and how alike two words are in use."""

    concepts: Callable[[str], set[str]]
    opposites: Callable[[str], set[str]]
    likeness: Callable[[str, str], float]


def load_thesaurus(vectors: Path) -> Thesaurus:
    """Japanese WordNet's verbs, and a table of word vectors."""
    from nltk.corpus import wordnet

    try:
        wordnet.synsets("勝つ", lang="jpn")
    except LookupError:
        raise ModelError("WordNet is not installed; run `python -m nltk.downloader wordnet omw-2.0`.") from None
    table = VectorTable.load(vectors)

    def concepts(word: str) -> set[str]:
        return {
            synset.name() for spelling in (word, word + "+する") for synset in wordnet.synsets(spelling, "v", "jpn")
        }

    def opposites(word: str) -> set[str]:
        lemmas = (lemma for name in concepts(word) for lemma in wordnet.synset(name).lemmas())
        return {other.synset().name() for lemma in lemmas for other in lemma.antonyms()}

    return Thesaurus(concepts, opposites, lambda a, b: float(table.phrase(tokenise(a)) @ table.phrase(tokenise(b))))


def learn_senses(domain: Counts, thesaurus: Thesaurus) -> dict[str, Sense]:
    """Groups named for their commonest word. A word must match that name to join, so groups do not drift."""
    words = [
        word for word, count in domain.predicates.most_common() if count >= FEWEST_USES and word not in LIGHT_VERBS
    ]
    concepts, contexts = {word: thesaurus.concepts(word) for word in words}, _contexts(domain)

    def confirmation(a: str, b: str) -> float:
        return sqrt(max(thesaurus.likeness(a, b), 0) * _cosine(contexts[a], contexts[b]))

    groups: dict[str, list[str]] = {}
    for word in words:
        proposed = {name: confirmation(word, name) for name in groups if concepts[word] & concepts[name]}
        name = max(proposed, key=proposed.__getitem__, default=word)
        groups.setdefault(name if proposed.get(name, 0) >= CONFIRMED else word, []).append(word)
    against = {name: thesaurus.opposites(name) for name in groups}
    opposite = {
        b: a
        for a, b in reversed(list(combinations(groups, 2)))
        if (against[a] & concepts[b] or against[b] & concepts[a]) and confirmation(a, b) >= CONFIRMED
    }
    return {
        name: Sense(tuple(group[1:]), opposite.get(name, ""))
        for name, group in groups.items()
        if group[1:] or name in opposite
    }


def _contexts(domain: Counts) -> dict[str, Contexts]:
    """Each predicate's arguments, weighted by positive pointwise mutual information."""
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    overall: Counter[tuple[str, str]] = Counter()
    for pattern, count in domain.patterns.items():
        counts[pattern.predicate][pattern.case, pattern.kind] += count
        overall[pattern.case, pattern.kind] += count
    contexts: dict[str, Contexts] = defaultdict(dict)
    total = overall.total()
    for predicate, seen in counts.items():
        scale = total / seen.total()
        contexts[predicate] = {
            key: sqrt(n) * max(log(n * scale / overall[key]), 0) for key, n in seen.items() if overall[key] > n
        }
    return contexts


def _cosine(a: Contexts, b: Contexts) -> float:
    lengths = sqrt(sum(x * x for x in a.values()) * sum(x * x for x in b.values()))
    return sum(x * b.get(key, 0) for key, x in a.items()) / lengths if lengths else 0.0
