"""A BERT encoder, and low-rank adapters for it (Hu et al. 2021).

Shapes: B texts, S pieces, H hidden units.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import msgspec
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from models import int8
from models.encoder.pieces import PADDING, Pieces, Scored
from models.errors import ModelError
from models.packing import UNREADABLE, pack, unpack

SHIPPED = Path(__file__).parent / "weights" / "encoder.safetensors"
HIDDEN, LONGEST = 384, 512
_HEADS, _LAYERS = 12, 12


class Encoder(nn.Module):
    """To train a task: `adapt`, then keep `adapters()`. To run it: `merge` those, then `quantise`."""

    def __init__(self, pieces: Pieces) -> None:
        super().__init__()
        self.pieces = pieces
        self.words = nn.Parameter(torch.empty(len(pieces.scored), HIDDEN))
        self.places = nn.Parameter(torch.empty(LONGEST, HIDDEN))
        self.norm = nn.LayerNorm(HIDDEN, 1e-12)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))

    def forward(self, ids: Tensor, hints: Tensor | float = 0.0) -> Tensor:
        """B S ids to B S H. `hints` are added to the pieces' embeddings, for what else a task knows of each."""
        states: Tensor = self.norm(self.words[ids] + self.places[: ids.size(1)] + hints)
        padding = -1e4 * (ids == PADDING)[:, None, None]
        for layer in self.layers:
            states = layer(states, padding)
        return states

    def adapt(self, rank: int, precision: torch.dtype | None = None) -> None:
        """Give each matrix an adapter to train. Frozen matrices are cast once to autocast's `precision`."""
        for name, part in self._parts():
            if isinstance(part, nn.Linear):
                self.set_submodule(name, _Adapted(part.to(precision), rank))
            else:
                part.requires_grad_()

    def adapters(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in self.named_parameters() if tensor.requires_grad}

    def merge(self, adapters: Mapping[str, Tensor]) -> None:
        """Add trained adapters into the matrices, so that they cost no time."""
        for name, part in self._parts():
            if isinstance(part, nn.Linear):
                part.weight.addmm_(adapters[f"{name}.up"], adapters[f"{name}.down"])
            else:
                part.load_state_dict({kind: adapters[f"{name}.{kind}"] for kind in ("weight", "bias")})

    def quantise(self) -> None:
        """For the CPU. A processor without fast int8 products keeps float32."""
        self.words.data, self.places.data = self.words.half(), self.places.clone()
        for name, part in self._parts():
            if isinstance(part, nn.Linear) and int8.is_supported():
                self.set_submodule(name, int8.RowLinear(part.weight, part.bias))

    def _parts(self) -> list[tuple[str, nn.Module]]:
        return [(name, part) for name, part in self.layers.named_modules(prefix="layers") if name.count(".") == 2]

    @classmethod
    def load(cls, path: Path = SHIPPED) -> Self:
        try:
            tensors, notes = unpack(path)
            return cls.of(Pieces(msgspec.json.decode(notes["pieces"], type=list[Scored])), tensors)
        except UNREADABLE:
            raise ModelError(f"{path} is missing or is no encoder; `gaiya train encoder` makes one.") from None

    @classmethod
    def of(cls, pieces: Pieces, tensors: Mapping[str, Tensor]) -> Self:
        with torch.device("meta"):
            encoder = cls(pieces)
        encoder.load_state_dict(tensors, assign=True)
        return encoder.eval().requires_grad_(False)

    def save(self, path: Path) -> None:
        pack(path, self.state_dict(), {"pieces": msgspec.json.encode(self.pieces.scored).decode()}, fineness=8)


def padded(texts: Sequence[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor(ids) for ids in texts], batch_first=True, padding_value=PADDING)


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.gather = nn.Linear(HIDDEN, 3 * HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.widen, self.narrow = nn.Linear(HIDDEN, 4 * HIDDEN), nn.Linear(4 * HIDDEN, HIDDEN)
        self.first_norm, self.second_norm = nn.LayerNorm(HIDDEN, 1e-12), nn.LayerNorm(HIDDEN, 1e-12)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        query, key, value = self.attend(states).unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)  # B heads S H/12
        # Spelled out, since PyTorch's fused attention is many times slower to train on texts this short.
        weights = torch.add(padding, query @ key.mT, alpha=query.size(3) ** -0.5).softmax(3, dtype=value.dtype)
        states = self.first_norm(states + self.gather((weights @ value).transpose(1, 2).flatten(2)))
        outputs: Tensor = self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return outputs


class _Adapted(nn.Module):
    """x (W + up down)ᵀ + b. `up` starts at zero, so training starts from the pretrained encoder."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen, device = frozen, frozen.weight.device
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features, device=device) * frozen.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank, device=device))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2).to(self.frozen.weight.dtype)
        outputs: Tensor = self.frozen(rows).addmm_(rows @ self.down.T, self.up.T.to(rows.dtype))
        return outputs.view(*inputs.shape[:-1], -1)
