"""Training a generator. A run that is stopped and resumed ends with the same weights as one that is not."""

import math
import pickle
import random
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.errors import ModelError
from models.talk.batches import IGNORED, Batch, Batcher
from models.talk.examples import END, Example, build_vocabulary
from models.talk.network import ChatNetwork, Network, follow
from models.talk.weights import Blueprint, Weights
from models.vectors.table import VectorTable

_CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Recipe:
    preset: Literal["chat", "paper"]
    hidden: int
    spoken_words: int
    epochs: float
    batch_size: int
    learning_rate: float
    seed: int = 0


PRESETS = {
    "chat": Recipe("chat", hidden=512, spoken_words=6144, epochs=8, batch_size=192, learning_rate=2e-3),
    "paper": Recipe("paper", hidden=256, spoken_words=32302, epochs=300, batch_size=256, learning_rate=1e-4),
}


class Trainer:
    def __init__(self, examples: Sequence[Example], table: VectorTable, recipe: Recipe, device: str = "cpu") -> None:
        if not examples:
            raise ModelError("The dialogues hold no usable pair of lines. See docs/training.md for the format.")
        torch.manual_seed(recipe.seed)
        vocabulary = build_vocabulary(examples, spoken=recipe.spoken_words, heard=4096)
        blueprint = Blueprint(recipe.preset, recipe.hidden, vocabulary)
        self.weights = Weights(blueprint, _fresh_network(blueprint, table).to(device), table)
        self._recipe, self._device, self._is_paper = recipe, device, recipe.preset == "paper"
        self._batcher = Batcher(examples, vocabulary, table)
        self._optimiser = torch.optim.AdamW(
            self.weights.network.parameters(), betas=(0.9, 0.98), weight_decay=0 if self._is_paper else 0.1, fused=True
        )
        self._precision = _half_precision(device)
        self._scaler = torch.GradScaler(device, enabled=self._precision == torch.float16)
        self.step, self.steps = 0, math.ceil(recipe.epochs * len(self._epoch(0)))
        self._run = (
            f"{recipe} {len(examples)} {zlib.crc32(msgspec.json.encode(blueprint))} {zlib.crc32(table.rows.data)}"
        )

    def start_from(self, weights: Weights) -> None:
        """Take over another generator's weights. The vocabularies may differ: rows are matched by their words."""
        theirs, ours = weights.blueprint, self.weights.blueprint
        if (theirs.preset, theirs.hidden) != ("chat", ours.hidden) or self._is_paper:
            raise ModelError("Only a chat generator can start from another, and only from one of the same size.")
        state, old = self.weights.network.state_dict(), weights.network.state_dict()
        for name, kind in (("heard.weight", "heard"), ("spoken.weight", "spoken"), ("spoken_bias", "spoken")):
            rows, place = old.pop(name), {word: at for at, word in enumerate(getattr(theirs.vocabulary, kind)) if word}
            for at, word in enumerate(getattr(ours.vocabulary, kind)):
                if not word or word in place:
                    state[name][at] = rows[place.get(word, at)]
        self.weights.network.load_state_dict(state | old)

    def resume(self, checkpoint: Path) -> None:
        try:
            saved = torch.load(checkpoint, map_location=self._device, weights_only=True)
        except (RuntimeError, EOFError, pickle.UnpicklingError):
            raise ModelError(f"{checkpoint} is damaged; delete it to start again.") from None
        if saved["run"] != self._run:
            raise ModelError(
                f"{checkpoint} is from a run with other data or options; delete it or choose another --out."
            )
        self.weights.network.load_state_dict(saved["network"])
        self._optimiser.load_state_dict(saved["optimiser"])
        self.step = saved["step"]

    def run(self, checkpoint: Path) -> Iterator[float]:
        """Train to the end, yielding each step's loss."""
        saved_at = time.monotonic()
        for examples in islice(chain.from_iterable(map(self._epoch, count())), self.step, self.steps):
            loss = self._learn(examples)
            self.step += 1
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                self.save(checkpoint)
                saved_at = time.monotonic()
            yield loss
        self.weights.network.eval()

    def save(self, checkpoint: Path) -> None:
        state = {"network": self.weights.network.state_dict(), "optimiser": self._optimiser.state_dict()}
        partial = checkpoint.with_suffix(".partial")
        torch.save({**state, "step": self.step, "run": self._run}, partial)
        partial.replace(checkpoint)

    def _epoch(self, number: int) -> list[list[Example]]:
        rng = random.Random(f"{self._recipe.seed} epoch {number}")
        return self._batcher.plan(self._recipe.batch_size, rng, whole=self._is_paper)

    def _learn(self, examples: Sequence[Example]) -> float:
        rng = random.Random(f"{self._recipe.seed} step {self.step}")
        torch.manual_seed(rng.getrandbits(32))
        batch = self._batcher.tensors(examples, None if self._is_paper else rng).to(self._device)
        with torch.autocast(self._device, self._precision, enabled=self._precision is not None):
            words, matches = _losses(self.weights.network.train(), batch)
        self._optimiser.param_groups[0]["lr"] = self._learning_rate()
        self._optimiser.zero_grad()
        # Divided by lines, not words, so that a word weighs the same in a batch of long replies as of short ones.
        torch.autograd.backward(self._scaler.scale((words + matches) / (10 * self._recipe.batch_size)))
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self.weights.network.parameters(), 1.0)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        return words.item() / int((batch.wanted != IGNORED).sum())

    def _learning_rate(self) -> float:
        """Constant in the paper. Otherwise it warms up, holds, and falls to nothing over the last 70% of the run."""
        done = (self.step + 1) / (self.steps + 1)
        return self._recipe.learning_rate * (1 if self._is_paper else min(done / 0.02, 1, (1 - done) / 0.7))


@torch.inference_mode()
def perplexity(weights: Weights, examples: Sequence[Example], device: str = "cpu") -> float:
    batcher = Batcher(examples, weights.blueprint.vocabulary, weights.table)
    batches = (batcher.tensors(part).to(device) for part in batcher.plan(128, random.Random(0), whole=True))
    loss = sum(_losses(weights.network.eval(), batch)[0].item() for batch in batches)
    return math.exp(loss / sum(len(example.reply) + 1 for example in examples))


def _losses(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    memory = network.encode(batch.heard)
    logits = follow(network, batch.said, batch.stances, memory)
    # The softmax stays in half precision: autocast's cross_entropy would widen the step's largest tensor.
    likelihoods = logits.log_softmax(2, dtype=logits.dtype).gather(2, batch.wanted.clamp(min=0)[..., None])
    words = -likelihoods[batch.wanted != IGNORED].float().sum()
    if not isinstance(network, ChatNetwork):
        return words, words.new_zeros(())
    return words, _contrast(network.relevance(memory.gist, batch.wanted.clamp(min=END)).float())


def _contrast(relevance: Tensor) -> Tensor:
    """Noise-contrastive estimation: a line's own reply is to be told from the others in its batch."""
    odds, is_own = relevance - math.log(max(len(relevance) - 1, 1)), torch.eye(len(relevance), device=relevance.device)
    return functional.binary_cross_entropy_with_logits(odds, is_own, reduction="sum")


def _fresh_network(blueprint: Blueprint, table: VectorTable) -> Network:
    network = blueprint.build(table.dimensions)
    if isinstance(network, ChatNetwork):  # A word that is seldom said starts near those of like meaning.
        network.spoken.weight.data += torch.from_numpy(
            np.stack([table.word(k) for k in blueprint.vocabulary.spoken_keys])
        )
    return network


def _half_precision(device: str) -> torch.dtype | None:
    """A CPU without bfloat16 instructions would emulate them, slower than float32."""
    if device == "cuda":
        return torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else None
