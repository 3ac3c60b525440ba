"""Examples as tensors, varied afresh at each step so that the model learns to read vectors and casual lines."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.talk.examples import END, UNKNOWN, Example, Stance, Vocabulary
from models.talk.network import NOUN, PADDING, PREVIOUS, WORD, Heard
from models.talk.text import Word
from models.vectors.table import VectorTable

IGNORED = -100
_SHARE_OF_EPOCH = {Stance.TELL: 0.2, Stance.STOCK: 0.3}  # The bot never gives these; they only teach it topics.
_OPTIONAL = frozenset({"は", "が", "に", "ね", "な", "の", "て", "居る"})  # What casual speech leaves out.
_SIBLINGS = 12


class Batch(NamedTuple):
    heard: Heard
    stances: Tensor  # B
    said: Tensor  # B T: END, then the reply.
    wanted: Tensor  # B T: the reply, END, then IGNORED.

    def to(self, device: str) -> "Batch":
        return Batch(self.heard.to(device), self.stances.to(device), self.said.to(device), self.wanted.to(device))


class Slot(NamedTuple):
    """One word heard: its row among the vectors, its learned embedding and its role."""

    row: int
    id: int
    role: int


_BLANK = Slot(0, 0, NOUN)  # A noun of which nothing is known. Now and then it stands for the whole prompt.


class Batcher:
    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary, table: VectorTable) -> None:
        self.examples = examples
        self._spoken = {surface: at for at, surface in enumerate(vocabulary.spoken)}
        heard = {key: at for at, key in enumerate(vocabulary.heard)}
        words = dict.fromkeys(word for example in examples for word in (*example.previous, *example.prompt))
        self._slots = {w: Slot(row, heard.get(w.key, 0), NOUN if w.tokens else WORD) for row, w in enumerate(words, 1)}
        self._vectors = torch.from_numpy(np.stack([table.word(""), *(word.vector(table) for word in words)]))
        self._nouns = torch.tensor([slot.row for slot in self._slots.values() if slot.role == NOUN], dtype=torch.long)
        self._siblings = self._find_siblings()

    def plan(self, size: int, rng: random.Random, *, whole: bool) -> list[list[Example]]:
        """One epoch's batches, each of lines with like lengths."""
        chosen = [e for e in self.examples if whole or rng.random() < _SHARE_OF_EPOCH.get(e.stance, 1)]
        chosen = [e if whole or rng.random() < 0.35 else e._replace(previous=()) for e in chosen]
        rng.shuffle(chosen)
        chosen.sort(key=lambda e: (len(e.reply) // 2, len(e.previous) + len(e.prompt)))
        batches = [chosen[start : start + size] for start in range(0, len(chosen), size)]
        rng.shuffle(batches)
        return batches

    def tensors(self, examples: Sequence[Example], vary: random.Random | None = None) -> Batch:
        lines, replies = zip(*(self._encode(example, vary) for example in examples), strict=True)
        width, length = max(map(len, lines)), max(map(len, replies))
        slots = torch.from_numpy(np.array([line + [Slot(0, 0, PADDING)] * (width - len(line)) for line in lines]))
        wanted = torch.tensor([[*reply, END] + [IGNORED] * (length - len(reply)) for reply in replies])
        said = torch.nn.functional.pad(wanted[:, :-1].clamp(min=END), (1, 0), value=END)
        heard = Heard(self._vectors[slots[..., 0]], slots[..., 1], slots[..., 2])
        return Batch(heard, torch.tensor([example.stance for example in examples]), said, wanted)

    def _encode(self, example: Example, vary: random.Random | None) -> tuple[list[Slot], list[int]]:
        line = [self._slots[word]._replace(role=PREVIOUS) for word in example.previous]
        places = {}
        if vary and vary.random() < 0.08:
            line = [_BLANK]
        else:
            for at, slot in self._prompt(example.prompt, vary):
                places[at] = len(line)
                line.append(slot)
        first, spoken = len(self._spoken) + 1, self._spoken  # END and UNKNOWN share the surface "".
        pieces = example.reply
        return line, [
            first + places.get(p, 0) if isinstance(p, int) else spoken.get(p.surface, UNKNOWN) for p in pieces
        ]

    def _prompt(self, prompt: Sequence[Word], vary: random.Random | None) -> Iterator[tuple[int, Slot]]:
        for at, word in enumerate(prompt):
            if vary is None:
                yield at, self._slots[word]
            elif word.tokens:
                yield at, self._disguise(self._slots[word], vary)
            elif at == 0 or word.key not in _OPTIONAL or vary.random() > 0.25:
                yield at, self._slots[word]

    def _disguise(self, noun: Slot, rng: random.Random) -> Slot:
        """Make a common noun look rare: unknown, a sibling's vector, or its own blend with no learned embedding."""
        draw = rng.random()
        if draw < 0.02:
            return _BLANK
        if draw < 0.14 and noun.row in self._siblings:
            return Slot(rng.choice(self._siblings[noun.row]), 0, NOUN)
        return noun._replace(id=0) if draw < 0.4 else noun

    def _find_siblings(self) -> dict[int, list[int]]:
        """Nouns under one hypernym have close blends, so a noun's nearest neighbours are its siblings."""
        common = [slot.row for slot in self._slots.values() if slot.role == NOUN and slot.id]
        nouns, count = self._vectors[self._nouns], min(_SIBLINGS, len(self._nouns))
        nearest = [(part @ nouns.T).topk(count).indices for part in torch.split(self._vectors[common], 512)]
        return dict(zip(common, self._nouns[torch.cat(nearest)].tolist(), strict=True))
