"""Candidate replies from the network, each with what the reranker needs to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from models.talk import persona
from models.talk.examples import END, LONGEST_PREVIOUS, LONGEST_PROMPT, UNKNOWN, Example, Stance
from models.talk.network import NOUN, PADDING, PREVIOUS, WORD, ChatNetwork, Heard, Memory
from models.talk.search import beam_search, log_likelihoods
from models.talk.text import Word
from models.talk.weights import Weights

# Two groups of eight cover the paper's beam of 15. The network's questions often ask what the line has just said, so
# only its remarks are searched for.
STANCES = (Stance.REMARK, Stance.ECHO)
GROUP_WIDTH = 8
_MARGIN = 3.0
_FLOOR = -8.0  # A reply less likely than this is seldom even grammatical.


class Context(NamedTuple):
    previous: Sequence[Word]
    prompt: Sequence[Word]


@dataclass(frozen=True)
class Candidate:
    text: str
    ids: list[int]
    echoed: list[Word]
    stance: Stance
    likelihood: float  # log P(reply | stance, prompt)
    relevance: float  # log P(reply | prompt) / P(reply)


class Generator:
    def __init__(self, weights: Weights, device: str = "cpu") -> None:
        self.table, self.vocabulary = weights.table, weights.blueprint.vocabulary
        self.hidden = weights.blueprint.hidden
        self._network, self._device = weights.network.to(device), device
        self._heard = {key: at for at, key in enumerate(self.vocabulary.heard)}
        self._banned = torch.tensor(self.vocabulary.unsayable, device=device)

    def encode(self, contexts: Sequence[Context]) -> Memory:
        return self._network.encode(self.tensors(contexts).to(self._device))

    def tensors(self, contexts: Sequence[Context]) -> Heard:
        lines = [_line(context) for context in contexts]
        width = max(map(len, lines))
        vectors = np.zeros((len(lines), width, self.table.dimensions), np.float32)
        ids, roles = np.zeros((len(lines), width), np.int64), np.full((len(lines), width), PADDING)
        for row, line in enumerate(lines):
            for at, (word, role) in enumerate(line):
                vectors[row, at], ids[row, at], roles[row, at] = (
                    word.vector(self.table),
                    self._heard.get(word.key, 0),
                    role,
                )
        return Heard(*map(torch.from_numpy, (vectors, ids, roles)))

    def propose(self, contexts: Sequence[Context]) -> list[list[Candidate]]:
        memory = self.encode(contexts)
        lines = [_line(context) for context in contexts]
        groups = [(row, stance) for row, line in enumerate(lines) for stance in _stances(line)]
        rows, stances = torch.tensor(groups, device=self._device).unbind(1)
        found = beam_search(
            self._network, memory.select(rows), stances, self._banned, width=GROUP_WIDTH, margin=_MARGIN, floor=_FLOOR
        )
        candidates: list[list[Candidate]] = [[] for _ in contexts]
        relevance = self._relevance(memory, [hypothesis.ids for hypothesis in found])
        for at, (group, ids, likelihood) in enumerate(found):
            row, stance = groups[group]
            text, echoed = self.spell(ids, [word for word, _ in lines[row]])
            candidates[row].append(Candidate(text, ids, echoed, stance, likelihood, relevance[row][at]))
        return candidates

    def spell(self, ids: Sequence[int], line: Sequence[Word]) -> tuple[str, list[Word]]:
        """Return a reply's text, and the noun phrases that it repeats."""
        spoken, size = self.vocabulary.spoken, len(self.vocabulary.spoken)
        text = "".join(spoken[at] if at < size else line[at - size].text for at in ids)
        return text, [line[at - size] for at in ids if at >= size]

    def assess(self, example: Example) -> Candidate:
        """Score a reply that someone else wrote as if the network had proposed it."""
        spoken = {surface: at for at, surface in enumerate(self.vocabulary.spoken)}
        first = len(self.vocabulary.spoken) + len(example.previous)
        ids = [first + p if isinstance(p, int) else spoken.get(p.surface, UNKNOWN) for p in example.reply]
        memory = self.encode([Context(example.previous, example.prompt)])
        stance = torch.tensor([example.stance], device=self._device)
        [likelihood] = log_likelihoods(self._network, memory, stance, [ids])
        text, echoed = self.spell(ids, [*example.previous, *example.prompt])
        return Candidate(text, ids, echoed, example.stance, likelihood, self._relevance(memory, [ids])[0][0])

    def _relevance(self, memory: Memory, replies: Sequence[list[int]]) -> list[list[float]]:
        if not replies or not isinstance(self._network, ChatNetwork):
            return []
        length = max(map(len, replies)) + 1
        said = torch.tensor([reply + [END] * (length - len(reply)) for reply in replies], device=self._device)
        return self._network.relevance(memory.gist, said).tolist()


def _line(context: Context) -> list[tuple[Word, int]]:
    previous, prompt = context.previous[-LONGEST_PREVIOUS:], context.prompt[-LONGEST_PROMPT:]
    return [(word, PREVIOUS) for word in previous] + [(word, NOUN if word.tokens else WORD) for word in prompt]


def _stances(line: Sequence[tuple[Word, int]]) -> Sequence[Stance]:
    can_echo = any(role == NOUN and persona.may_echo(word.tokens) for word, role in line)
    return [stance for stance in STANCES if can_echo or stance is not Stance.ECHO]
