"""Training the act reader on labelled lines, and on patterns that are drawn with other nouns and endings each time."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import torch
from torch.nn import functional

from models.errors import ModelError
from models.talk import house
from models.talk.acts import ActReader
from models.talk.cues import Evidence
from models.talk.generator import Generator
from models.talk.lexicon import document
from models.talk.line import Line
from models.talk.network import ChatNetwork
from models.talk.text import tidy
from models.talk.topics import TopicFinder
from models.talk.weights import Weights

_TOPIC, _ACTS, _CHOICE = re.compile(r"\{(\w+)\}"), re.compile(r"<(\w+)>"), re.compile(r"\(([^()]*)\)")
_DRAWS, _MOST_DRAWS = 2, 60  # Of one pattern, in one epoch.
_BATCH = 128


class Sample(NamedTuple):
    evidence: Evidence
    act: str


class ActTrainer:
    def __init__(
        self,
        weights: Weights,
        patterns: Mapping[str, Sequence[str]],
        labelled: Iterable[tuple[str, str]] = (),
        names: Set[str] = frozenset(),
        seed: int = 0,
    ) -> None:
        if not isinstance(weights.network, ChatNetwork):
            raise ModelError("The act reader needs a generator of the chat preset.")
        torch.manual_seed(seed)
        self._patterns, self._rng, self._table = patterns, random.Random(seed), weights.table
        self._finder = TopicFinder(weights.table)
        self._names = {*names, *(name for topic in house.STAND_INS for name in house.topics()[topic].words)}
        self._labelled = self.samples(labelled)
        self.reader = reader = ActReader(list(patterns), Generator(weights))
        reader.load_state_dict(weights.network.state_dict(), strict=False)  # The encoder's part of it.
        rates = {reader.heard: 3e-4, reader.forwards: 1.5e-3, reader.backwards: 1.5e-3}
        rates |= {reader.by_gist: 1e-2, reader.cues: 6e-3, reader.by_cues: 3e-3}
        groups = [{"params": part.parameters(), "peak": rate} for part, rate in rates.items()]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)

    def run(self, epochs: int) -> Iterator[float]:
        """Train to the end, yielding the share that is done."""
        self.reader.train()
        for epoch in range(epochs):
            batches = self._batches()
            for at, batch in enumerate(batches):
                done = (epoch + at / len(batches)) / epochs
                self._learn(batch, min(done / 0.05, 1 - done))
                yield done
        self.reader.eval()

    def samples(self, lines: Iterable[tuple[str, str]]) -> list[Sample]:
        read = ((Line.read(tidy(text), self._finder, self._names), act) for text, act in lines)
        return [Sample(Evidence.of(line, self._table), act) for line, act in read if line.words]

    def _batches(self) -> list[list[Sample]]:
        samples = self._labelled + self.samples(_draw(self._patterns, self._rng))
        samples.sort(key=lambda sample: len(sample.evidence.words) + 3 * self._rng.random())
        batches = [samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH)]
        return self._rng.sample(batches, len(batches))

    def _learn(self, batch: Sequence[Sample], pace: float) -> None:
        """Each opinion has its own loss, so that neither leans on the other."""
        wanted = torch.tensor([self.reader.acts.index(sample.act) for sample in batch])
        by_gist, by_cues = self.reader([sample.evidence for sample in batch])
        for group in self._optimiser.param_groups:
            group["lr"] = group["peak"] * pace
        self.reader.zero_grad()
        torch.autograd.backward(functional.cross_entropy(by_gist, wanted) + functional.cross_entropy(by_cues, wanted))
        self._optimiser.step()


def _draw(patterns: Mapping[str, Sequence[str]], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield lines with their acts. A pattern with more choices is drawn more often."""
    for act, examples in patterns.items():
        for pattern in examples:
            for _ in range(min(_DRAWS + pattern.count("/") + 2 * ("{" in pattern), _MOST_DRAWS)):
                yield _loosen(_fill(pattern, rng), act, rng), act


def _fill(pattern: str, rng: random.Random) -> str:
    pattern = _ACTS.sub(lambda acts: _clause(acts[1], rng), pattern)
    chosen = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("/")), pattern)
    return _TOPIC.sub(lambda topic: rng.choice(house.topics()[topic[1]].words), chosen)


def _clause(acts: str, rng: random.Random) -> str:
    """A line of one of these acts, in the past tense."""
    while True:
        line = _fill(rng.choice(house.patterns()[rng.choice(sorted(house.acts_of(acts)))]), rng)
        if line.endswith("た") and not line.endswith("ました"):
            return line


def _loosen(line: str, act: str, rng: random.Random) -> str:
    """Add what people add without changing the act: a word or a clause before, and a flourish after."""
    for padding in document("padding")["padding"]:
        suits = act in house.acts_of(padding["acts"]) and re.search(padding.get("if", ""), line)
        if suits and rng.random() < padding["chance"]:
            line = _fill(rng.choice(padding["forms"].split()), rng).replace("_", line)
    return line
