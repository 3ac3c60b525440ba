"""Cutting the published multilingual encoder down to Japanese. Four fifths of it are other languages' word pieces."""

import re
from collections.abc import Mapping
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor

from models.encoder.network import Encoder
from models.encoder.pieces import UNKNOWN, Pieces, Scored
from models.errors import ModelError
from models.packing import UNREADABLE

PUBLISHED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PARTS = {
    "gather": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}
_SHORT_ASCII = re.compile("[!-~]|[0-9]{2,4}|[A-Z]{2,3}|[a-z]{2}")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")


def cut_down(folder: Path) -> Encoder:
    """`folder` has the published `model.safetensors` and `tokenizer.json`."""
    try:
        scored = msgspec.json.decode((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        kept = [at for at, (piece, _) in enumerate(scored) if at <= UNKNOWN or _is_used_in_japanese(piece)]
        pieces: list[Scored] = [(scored[at][0], scored[at][1]) for at in kept]
        return Encoder.of(Pieces(pieces), _renamed(load_file(folder / "model.safetensors"), kept))
    except UNREADABLE:
        raise ModelError(f"{folder} does not hold the files of {PUBLISHED}.") from None


def _is_used_in_japanese(piece: str) -> bool:
    if piece.isascii():
        return bool(_SHORT_ASCII.fullmatch(piece))
    is_in_jis = piece.encode("cp932", "ignore").decode("cp932") == piece and not re.search("[\u0370-\u04ff]", piece)
    return is_in_jis or piece == "▁" or bool(_EMOJI.fullmatch(piece))


def _renamed(bert: Mapping[str, Tensor], kept: list[int]) -> dict[str, Tensor]:
    """One segment's embedding goes into the places', and each layer's three projections become one."""
    tensors = {
        "words": bert["embeddings.word_embeddings.weight"][kept],
        "places": bert["embeddings.position_embeddings.weight"] + bert["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        tensors[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for at in {name.split(".")[2] for name in bert if name.startswith("encoder.layer.")}:
            theirs, ours = f"encoder.layer.{at}", f"layers.{at}"
            projections = [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            tensors[f"{ours}.attend.{kind}"] = torch.cat(projections)
            tensors |= {f"{ours}.{part}.{kind}": bert[f"{theirs}.{name}.{kind}"] for part, name in _PARTS.items()}
    return tensors
