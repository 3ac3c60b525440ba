"""The pretrained encoder, adapted to point at the words that answer a question."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from knowledge.rereading.pairs import FIRST_OF_WINDOW, HINTS, Pair, pair_of
from knowledge.rereading.windows import Window
from models.encoder.network import HIDDEN, Encoder, padded
from models.packing import pack, unpack

ADAPTER = Path(__file__).with_name("adapter.safetensors")
_IMPOSSIBLE = -1e4


class Finder(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.hints = nn.Parameter(torch.randn(HINTS, HIDDEN) / 100)
        self.pointer = nn.Parameter(torch.randn(HIDDEN) / 100)
        self.bias = nn.Parameter(torch.tensor(-3.0))

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """[pairs, pieces]: the log of the odds that a piece is of the answer, against no window having one."""
        ids, hints = padded([pair.ids for pair in pairs]), padded([pair.hints for pair in pairs])
        states = self.encoder(ids, self.hints[hints]).float()
        logits: Tensor = (states * self.pointer).sum(-1) + self.bias
        return logits.masked_fill(hints < FIRST_OF_WINDOW, _IMPOSSIBLE)

    def pair(self, question: str, earlier: str, window: Window) -> Pair:
        return pair_of(question, earlier, window, self.encoder.pieces)

    @torch.inference_mode()
    def logits(self, pair: Pair) -> list[float]:
        """One pair at a time costs no padding."""
        logits: list[float] = self([pair])[0].tolist()
        return logits

    @classmethod
    def load(cls, path: Path = ADAPTER) -> Self:
        tensors, finder = unpack(path)[0], cls(Encoder.load())
        finder.encoder.merge(tensors)
        finder.encoder.quantise()
        finder.load_state_dict(tensors, strict=False)
        return finder.eval().requires_grad_(False)

    def save(self, path: Path = ADAPTER) -> None:
        pack(path, {**self.encoder.adapters(), **dict(self.named_parameters(recurse=False))}, {})
