"""Learning which lines ask about the news: logistic regression with a Gaussian prior."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from benchmarks.answers_cases import Case
from benchmarks.answers_sets import ROUNDS
from knowledge.index import NewsIndex
from knowledge.questions.intent import signs_of
from knowledge.sample import SAMPLE_TIME
from models.talk.corpus import read_pairs
from workers.dialogue import threads
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Utterance

Example = tuple[set[str], bool]

_CORPUS_LINES = {"rpc": 4000, "mrmp": 2000}
_AFTER_NEWS = 0.4  # The share of corpus lines that are played after a news question.
_LEAST_COUNT, _PRECISION, _LEAST_WEIGHT = 4, 2.0, 0.05


def everyday_cases(data: Path) -> Iterator[Case]:
    """Model-written lines that are easily mistaken, and people's small talk, half of it questions."""
    openers: list[str] = []
    chance = random.Random(0)
    for name in ("questions", "small_talk"):
        for line in (ROUNDS / "training" / f"{name}.txt").read_text("utf-8").splitlines():
            turns = tuple(line.split(" > "))
            openers += turns[:-1]
            yield Case(SAMPLE_TIME, turns, "answer" if name == "questions" else "chat")
    for corpus, count in _CORPUS_LINES.items():
        pairs = islice(read_pairs([data / f"data/dialogue/{corpus}.train.jsonl.gz"]), 60_000)
        lines = [pair.prompt for pair in pairs]
        asking = [line for line in lines if "?" in line or "？" in line]
        for line in chance.sample(asking, count // 2) + chance.sample(lines, count // 2):
            yield Case(SAMPLE_TIME, (*[chance.choice(openers)] * (chance.random() < _AFTER_NEWS), line), "chat")


def intent_examples(index: NewsIndex, cases: Iterable[Case]) -> Iterator[Example]:
    dialogue = Dialogue(index.pack, index, lambda evidence: (evidence.promise == evidence.promise[0]).tolist())
    for case in cases:
        scope, history = index.scope(None, case.at), case.history(dialogue, case.turns[:-1])
        question = dialogue.questions.read(case.turns[-1], scope)
        focus = threads.thread_of(Utterance("", "fan", case.turns[-1], case.at), history)
        thread = threads.nearness(question, focus, threads.stories_of(focus, scope))
        yield set(signs_of(question, thread)), case.expect != "chat"


def fit_intent(examples: Sequence[Example]) -> dict[str, float]:
    counts = Counter(sign for signs, _ in examples for sign in signs)
    columns = {sign: at for at, sign in enumerate(sorted(s for s, count in counts.items() if count >= _LEAST_COUNT))}
    cells = [(row, columns[sign]) for row, (signs, _) in enumerate(examples) for sign in signs if sign in columns]
    x = sparse.csr_array((np.ones(len(cells)), np.transpose(cells)), (len(examples), len(columns)))
    y = np.array([1.0 if asks else -1.0 for _, asks in examples])

    def loss(w: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margins = y * (x @ w)
        gradient = x.T @ (-y / (1 + np.exp(margins))) + _PRECISION * w
        return np.logaddexp(0, -margins).sum() + _PRECISION * w @ w / 2, gradient

    weights = optimize.minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x.round(2).tolist()
    return {sign: weights[at] for sign, at in columns.items() if abs(weights[at]) >= _LEAST_WEIGHT}
