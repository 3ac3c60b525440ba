"""Candidate replies from the network, each with what the reranker needs to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from models.talk import persona
from models.talk.examples import LONGEST_PREVIOUS, LONGEST_PROMPT, UNKNOWN, Example, Stance
from models.talk.grounds import SLOT, Grounds
from models.talk.network import NOUN, PADDING, PREVIOUS, WORD, Heard, Memory
from models.talk.search import beam_search, log_likelihoods
from models.talk.text import Word
from models.talk.weights import Weights

# Five groups of three make the paper's beam of 15. In one group, all 15 would be variants of one sentence.
STANCES = (Stance.REMARK, Stance.ECHO, Stance.ASK, Stance.ECHO_ASK, Stance.HOUSE)
GROUP_WIDTH = 3
_MARGIN = 3.0
_FLOOR = -11.0  # A reply less likely than this is seldom even grammatical.


class Context(NamedTuple):
    previous: Sequence[Word]
    prompt: Sequence[Word]


@dataclass(frozen=True)
class Candidate:
    text: str
    ids: list[int]
    echoed: list[Word]
    stance: Stance
    stance_likelihood: float  # log P(stance | prompt)
    likelihood: float  # log P(reply | stance, prompt)


class Generator:
    def __init__(self, weights: Weights, device: str = "cpu") -> None:
        self.table, self.vocabulary = weights.table, weights.blueprint.vocabulary
        self._grounds = Grounds(weights.blueprint.grounds, self.table)
        self._network, self._device = weights.network.to(device), device
        self._heard = {key: at for at, key in enumerate(self.vocabulary.heard)}
        self._banned = torch.tensor(self.vocabulary.unsayable, device=device)
        blank = Heard(torch.zeros(1, 1, self.table.dimensions), torch.tensor([[0]]), torch.tensor([[NOUN]]))
        self._neutral = self._network.encode(blank.to(device))

    def rarity(self, word: Word) -> int:
        return self._heard.get(word.key, len(self._heard))

    def encode(self, contexts: Sequence[Context]) -> Memory:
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
        return self._network.encode(Heard(*map(torch.from_numpy, (vectors, ids, roles))).to(self._device))

    def propose(self, contexts: Sequence[Context]) -> list[list[Candidate]]:
        memory = self.encode(contexts)
        lines, priors = [_line(context) for context in contexts], memory.stances.log_softmax(1).tolist()
        groups = [(row, stance) for row, line in enumerate(lines) for stance in _stances(line)]
        rows, stances = torch.tensor(groups, device=self._device).unbind(1)
        found = beam_search(
            self._network, memory.select(rows), stances, self._banned, width=GROUP_WIDTH, margin=_MARGIN, floor=_FLOOR
        )
        candidates: list[list[Candidate]] = [[] for _ in contexts]
        for group, ids, likelihood in found:
            row, stance = groups[group]
            text, echoed = self.spell(ids, [word for word, _ in lines[row]])
            candidates[row].append(Candidate(text, ids, echoed, stance, priors[row][stance], likelihood))
        return candidates

    def spell(self, ids: Sequence[int], line: Sequence[Word]) -> tuple[str, list[Word]]:
        """Return a reply's text, and the noun phrases that it repeats."""
        spoken, size = self.vocabulary.spoken, len(self.vocabulary.spoken)
        text = "".join(spoken[at] if at < size else line[at - size].text for at in ids)
        return text, [line[at - size] for at in ids if at >= size]

    def support(self, candidate: Candidate, prompt: Sequence[Word]) -> float:
        spoken = self.vocabulary.spoken
        outline = "".join(spoken[at] if at < len(spoken) else SLOT for at in candidate.ids)
        return self._grounds.support(outline, candidate.echoed, prompt)

    def neutral_likelihoods(self, candidates: Sequence[Candidate]) -> list[float]:
        """log P(reply | stance) after a prompt that says nothing: how well each reply would follow any line."""
        if not candidates:
            return []
        stances = torch.tensor([candidate.stance for candidate in candidates], device=self._device)
        replies = [[min(at, len(self.vocabulary.spoken)) for at in candidate.ids] for candidate in candidates]
        return log_likelihoods(self._network, self._neutral.select(torch.zeros_like(stances)), stances, replies)

    def assess(self, example: Example) -> Candidate:
        """Score a reply that someone else wrote as if the network had proposed it."""
        spoken = {surface: at for at, surface in enumerate(self.vocabulary.spoken)}
        first = len(self.vocabulary.spoken) + len(example.previous)
        ids = [first + p if isinstance(p, int) else spoken.get(p.surface, UNKNOWN) for p in example.reply]
        memory = self.encode([Context(example.previous, example.prompt)])
        stance = torch.tensor([example.stance], device=self._device)
        [likelihood] = log_likelihoods(self._network, memory, stance, [ids])
        text, echoed = self.spell(ids, [*example.previous, *example.prompt])
        return Candidate(text, ids, echoed, example.stance, memory.stances.log_softmax(1)[0, stance].item(), likelihood)


def _line(context: Context) -> list[tuple[Word, int]]:
    previous, prompt = context.previous[-LONGEST_PREVIOUS:], context.prompt[-LONGEST_PROMPT:]
    return [(word, PREVIOUS) for word in previous] + [(word, NOUN if word.tokens else WORD) for word in prompt]


def _stances(line: Sequence[tuple[Word, int]]) -> Sequence[Stance]:
    can_echo = any(role == NOUN and persona.may_echo(word.tokens) for word, role in line)
    return [stance for stance in STANCES if can_echo or stance not in (Stance.ECHO, Stance.ECHO_ASK)]
