"""Learning the parser's model: dependencies from treebanks, and each verb's cases from plain text."""

import logging
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from models.errors import ModelError
from models.parsing.chunks import Chunk
from models.parsing.dependencies import attach, candidates, link
from models.parsing.endings import read_ending
from models.parsing.features import SCALE, dependent_features, parent_features, sketch, way_features
from models.parsing.model import WEIGHTS, Model
from models.parsing.parser import Parser
from models.parsing.sentences import split_sentences
from models.parsing.treebank import Tree, read_treebank, unit_at
from models.parsing.valency import Valency
from models.tokens import normalise

log = logging.getLogger(__name__)

# One choice of parent: the dependent's features, each candidate's features, and which candidate is right.
Choice = tuple[list[str], list[list[str]], int]
Floats = NDArray[np.float64]

L2 = 2.0
SMALLEST_WEIGHT = 0.05
FEWEST_PAIRS = 6
FEWEST_USES = 3


def train_parser(treebanks: Iterable[Path], texts: Iterable[str], out: Path = WEIGHTS) -> Model:
    """Learn a model from .tar.gz archives of .knp files and any Japanese prose, and save it."""
    trees = [tree for path in treebanks for tree in read_treebank(path)]
    # With no weights each phrase takes the nearest parent allowed, which is right often enough to count cases by.
    valencies = _count_valencies(texts, Parser(model=Model()))
    parser = Parser(model=Model(valencies=valencies))
    choices = [choice for tree in trees for choice in _choices(tree, parser)]
    if not choices:
        raise ModelError("The treebanks hold no sentence to learn from.")
    log.info("Learning from %d attachments", len(choices))
    model = Model(_fit(choices), valencies)
    model.save(out)
    return model


def _choices(tree: Tree, parser: Parser) -> Iterator[Choice]:
    chunks = parser.phrases(tree.text, parser.words(tree.text))
    sketches = [sketch(phrase, len(chunks)) for phrase in chunks]
    for phrase in reversed(chunks[:-1]):
        parent, options = _gold_parent(phrase, chunks, tree), candidates(phrase, chunks)
        if parent in options and len(options) > 1:
            ways = zip(options, way_features(phrase, options, sketches), strict=True)
            features = [[*parent_features(sketches[option.index]), *map(str, way)] for option, way in ways]
            yield dependent_features(sketches[phrase.index]), features, options.index(parent)
        link(phrase, parent)


def _gold_parent(phrase: Chunk, chunks: list[Chunk], tree: Tree) -> Chunk:
    """The treebank's parent, by offsets, since its phrases are not always ours."""
    gold = tree.phrases[unit_at(tree.phrases, phrase.end - 1)]
    following = chunks[phrase.index + 1]
    if following.start <= gold.head or not 0 <= gold.parent < len(tree.phrases):
        return following
    index = bisect_right(chunks, tree.phrases[gold.parent].head, key=lambda chunk: chunk.start) - 1
    return chunks[max(index, following.index)]


def _fit(choices: list[Choice]) -> dict[str, dict[str, int]]:
    """Maximise the likelihood of the right parents under a softmax over each phrase's candidates."""
    pairs, matrix = _design(choices)
    sizes = np.array([len(options) for _, options, _ in choices])
    firsts = np.cumsum(sizes) - sizes
    right = firsts + [answer for _, _, answer in choices]

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(matrix @ weights)
        chances = odds / np.repeat(np.add.reduceat(odds, firsts), sizes)
        value = -np.log(chances[right]).sum() + L2 / 2 * weights @ weights
        chances[right] -= 1
        return value, matrix.T @ chances + L2 * weights

    fitted = minimize(loss, np.zeros(len(pairs)), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    for (dependent, candidate), weight in zip(pairs, fitted, strict=True):
        if abs(weight) >= SMALLEST_WEIGHT:
            rows[dependent][candidate] = int(np.clip(round(weight * SCALE), -127, 127))
    return dict(rows)


def _design(choices: list[Choice]) -> tuple[list[tuple[str, str]], csr_matrix]:
    """A row for each candidate, and a column for each pair of features that is not rare."""
    ids: dict[tuple[str, str], int] = {}
    rows = [
        [ids.setdefault((a, b), len(ids)) for a in own for b in other]
        for own, options, _ in choices
        for other in options
    ]
    columns = np.array(rows).ravel()
    matrix = csr_matrix((np.ones(len(columns)), columns, np.arange(len(rows) + 1) * len(rows[0])))
    common = np.flatnonzero(np.bincount(columns) >= FEWEST_PAIRS)
    pairs = list(ids)
    return [pairs[i] for i in common], matrix[:, common]


def _count_valencies(texts: Iterable[str], parser: Parser) -> dict[str, Valency]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for _, sentence in split_sentences(normalise(text)):
            chunks = parser.phrases(sentence, parser.words(sentence))
            attach(chunks, parser.model.weights)
            for phrase in chunks:
                if phrase.form == "verb":
                    counts[phrase.head.lemma].update(_observed(phrase))
    return {lemma: _valency(seen) for lemma, seen in counts.items() if seen["uses"] >= FEWEST_USES}


def _observed(phrase: Chunk) -> set[str]:
    voice = read_ending(phrase).voice
    if voice != "active":
        return {"uses", voice}
    seen = {"uses", "active"}
    for child in phrase.children:
        if child.kind == "noun" and not child.time and child.marker in ("を", "に", "が"):
            seen.add(child.marker + ("actor" if child.marker == "が" and child.actor else ""))
    return seen


def _valency(seen: Counter[str]) -> Valency:
    transitive = (seen["を"] + seen["passive"]) / seen["uses"] > 0.25
    dative = seen["に"] / (seen["active"] + 1) > 0.25
    return Valency(transitive, dative, transitive or seen["がactor"] * 2 >= seen["が"])
