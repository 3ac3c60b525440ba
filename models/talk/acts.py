"""What a line does, such as tell of a loss, praise a player or ask for advice, as a probability for each act."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.errors import ModelError
from models.packing import UNREADABLE, pack, unpack
from models.talk import house
from models.talk.cues import BUCKETS, POOLS, Evidence
from models.talk.generator import Context, Generator
from models.talk.network import Encoder

ACTS_FILE = "acts.safetensors"
_TEMPERATURE = 1.1  # With it, the probabilities hold on labelled lines that were left out of training.
_NEGLIGIBLE = 0.001


class ActReader(Encoder):
    """Two opinions, averaged. The generator's encoder, tuned further, knows what dialogue has taught it about any
    word; the cues know the example lines' slang and endings, which the encoder never hears.
    """

    def __init__(self, acts: Sequence[str], generator: Generator, width: int = 64) -> None:
        dimensions, hidden = generator.table.dimensions, generator.hidden
        super().__init__(len(generator.vocabulary.heard), dimensions, hidden, dropout=0.35)
        self.acts, self._tensors = acts, generator.tensors
        self.by_gist = nn.Sequential(nn.Dropout(0.3), nn.Linear(hidden, len(acts)))
        self.cues = nn.EmbeddingBag(BUCKETS, width, mode="sum")
        self.by_cues = nn.Sequential(
            nn.Linear(width + POOLS * dimensions, dimensions),
            nn.GELU(),
            nn.Dropout(0.3),
            nn.Linear(dimensions, len(acts)),
        )
        nn.init.zeros_(self.cues.weight)  # A cue that was never met then says nothing.

    def forward(self, lines: Sequence[Evidence]) -> tuple[Tensor, Tensor]:
        """Return each opinion's logits. Training hides some words' embeddings, half the cues and half the vectors."""
        heard = self._tensors([Context((), line.words) for line in lines])
        heard = heard._replace(ids=heard.ids * self._kept(heard.ids, 0.2).bool())
        cues = torch.tensor([cue for line in lines for cue in line.cues])
        starts = torch.tensor([0, *accumulate(len(line.cues) for line in lines[:-1])])
        pooled = torch.from_numpy(np.stack([line.pooled for line in lines]))
        evidence = [self.cues(cues, starts, self._kept(cues, 0.5)), 4 * pooled * self._kept(pooled, 0.5)]
        return self.by_gist(self.read(heard)[1]), self.by_cues(torch.cat(evidence, 1))

    def chances(self, lines: Sequence[Evidence]) -> list[dict[str, float]]:
        logits = torch.stack(self(lines)).mean(0) / _TEMPERATURE
        for row, line in zip(logits, lines, strict=True):
            for group, lead in line.leanings.items():
                row += lead * torch.tensor([act in house.acts_of(group) for act in self.acts])
        rows = logits.softmax(1).tolist()
        return [{act: p for act, p in zip(self.acts, row, strict=True) if p > _NEGLIGIBLE} for row in rows]

    def _kept(self, like: Tensor, hidden: float) -> Tensor:
        return functional.dropout(torch.ones(like.shape), hidden, self.training)

    @classmethod
    def load(cls, folder: Path, generator: Generator) -> Self:
        try:
            tensors, notes = unpack(folder / ACTS_FILE)
            reader = cls(notes["acts"].split(), generator)
            reader.load_state_dict(tensors)
        except UNREADABLE:
            raise ModelError(f"{folder} holds no usable act reader; `gaiya train acts` makes one.") from None
        return reader.eval().requires_grad_(False)

    def save(self, folder: Path) -> None:
        pack(folder / ACTS_FILE, self.state_dict(), {"acts": " ".join(self.acts)})
