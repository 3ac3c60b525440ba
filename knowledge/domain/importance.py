"""Applying a pack's learned scores: which frames matter, and whether a text is of the domain at all."""

from collections.abc import Iterable
from math import exp, log, sqrt, tanh
from pathlib import Path

import msgspec

from knowledge.domain.pack import Pack
from knowledge.domain.patterns import class_of, terms_of
from knowledge.errors import GaiyaError
from models.parsing.records import Frame, Word

FILE = "scores.json"
# What the pack's own lists say of a predicate outweighs its counts.
LISTED, SIDE = 0.8, 0.003
# A verb that is rare in the domain can still report play (姿を消した), so only the pack can rule one out.
FLOOR = 0.03


class Table(msgspec.Struct, frozen=True):
    """P(domain | word) by equation 4. A word that is not listed has the prior."""

    prior: float = 0.5
    scores: dict[str, float] = {}


class Gate(msgspec.Struct, frozen=True):
    """A linear model over a text's terms."""

    bias: float = 0.0
    weights: dict[str, float] = {}

    def chance(self, terms: set[str], log_odds: float = 0.0) -> float:
        """How surely the terms are of the domain. Dividing by √n puts a headline and an article on one scale."""
        evidence = sum(self.weights.get(term, 0.0) for term in terms) / sqrt(len(terms) or 1)
        return (1 + tanh((self.bias + log_odds + evidence) / 2)) / 2


class Scores(msgspec.Struct, frozen=True):
    """`patterns` are the best triples with their scores, kept for people to read."""

    predicates: Table = Table()
    arguments: Table = Table()
    terms: Table = Table()
    gate: Gate = Gate()
    patterns: list[tuple[str, str, str, float]] = []

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.json.encode(self, order="sorted") + b"\n")


def load_scores(folder: Path) -> Scores:
    """A pack written by hand has no scores, and then everything is important and of the domain."""
    try:
        return msgspec.json.decode((folder / FILE).read_bytes(), type=Scores)
    except FileNotFoundError:
        return Scores()
    except msgspec.DecodeError as error:
        raise GaiyaError(f"{folder / FILE} is damaged ({error}); run `gaiya domain learn` again.") from None


class Judge:
    """Scores frames for one pack."""

    def __init__(self, pack: Pack, scores: Scores) -> None:
        self._arguments, self._prior = scores.arguments, scores.predicates.prior
        listed = [
            *pack.words.get("play", ()),
            *pack.words.get("deed", ()),
            *pack.subjects.get("person", ()),
            *pack.subjects.get("team", ()),
            *pack.importance.central,
        ]
        learned = {word: max(score, FLOOR) for word, score in scores.predicates.scores.items()}
        self._predicates = (
            learned
            | {word: max(learned.get(word, 0), LISTED) for word in listed}
            | dict.fromkeys(pack.importance.side, SIDE)
        )
        self._log_prior = log(scores.terms.prior)
        self._log_terms = {term: log(score) for term, score in scores.terms.scores.items()}
        self.threshold = pack.importance.threshold or self._prior

    def setting(self, words: Iterable[Word]) -> float:
        """The geometric mean of a sentence's terms. It tells 記録を更新 from ブログを更新 when the verb cannot."""
        logs = [self._log_terms.get(term, self._log_prior) for term in terms_of(words)]
        return exp(sum(logs) / len(logs) if logs else self._log_prior)

    def importance(self, frame: Frame, setting: float) -> float:
        """The paper's geometric mean of predicate and argument, weighted, with the sentence as a third factor."""
        table = self._arguments
        scores = [table.scores.get(class_of(argument), table.prior) for argument in frame.arguments] or [table.prior]
        predicate, argument = self._predicates.get(frame.predicate, self._prior), sum(scores) / len(scores)
        return float(predicate**0.3 * argument**0.2 * setting**0.5)
