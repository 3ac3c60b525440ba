"""Weights in a small safetensors file: each matrix is rounded to bytes row by row, and deflated."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

UNREADABLE = (OSError, SafetensorError, KeyError, RuntimeError, ValueError, zlib.error, msgspec.DecodeError)
_STEPS = ":steps"
_SMALL = 10_000  # Numbers. Such a matrix takes little room, and each of its numbers matters more.


def pack(path: Path, tensors: Mapping[str, Tensor], notes: Mapping[str, str], *, fineness: float = 24) -> None:
    """A row is rounded in steps of its root mean square over `fineness`: 8 leaves 5 bits a number, and 24 leaves 7."""
    packed = {}
    for name, tensor in tensors.items():
        packed[name] = rows = tensor.detach().to("cpu", torch.float32, copy=True).contiguous()
        if rows.dim() == 2 and rows.numel() > _SMALL:
            steps = torch.maximum(rows.square().mean(1).sqrt() / fineness, rows.abs().amax(1) / 127).clamp(min=1e-12)
            deflater = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)  # Weights do not repeat.
            rounded = (rows / steps[:, None]).round().to(torch.int8).numpy().tobytes()
            packed[name] = torch.frombuffer(bytearray(deflater.compress(rounded) + deflater.flush()), dtype=torch.uint8)
            packed[name + _STEPS] = steps
    path.write_bytes(save(packed, dict(notes)))


def unpack(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Return the tensors and the notes. The matrices share memory, so copy any that is to outlive the rest."""
    with safe_open(path, "pt") as file:
        tensors, notes = {name: file.get_tensor(name) for name in file.keys()}, file.metadata() or {}  # noqa: SIM118 (no dict)
    names = [name.removesuffix(_STEPS) for name in tensors if name.endswith(_STEPS)]
    rounded = [np.frombuffer(zlib.decompress(tensors[name].numpy().data), np.int8) for name in names]
    # One block, since the allocator would keep the memory of many small ones once they are dropped.
    matrices = torch.split(torch.empty(sum(map(len, rounded))), list(map(len, rounded))) if names else ()
    for name, numbers, matrix in zip(names, rounded, matrices, strict=True):
        matrix.numpy()[:], steps = numbers, tensors.pop(name + _STEPS)
        tensors[name] = matrix.view(len(steps), -1).mul_(steps[:, None])
    return tensors, notes
