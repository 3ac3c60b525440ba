"""Small talk, from a batch of lines to a reply for each."""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import Self

import torch

from models.errors import ModelError
from models.talk import int8, ranking
from models.talk.generator import Candidate, Generator
from models.talk.network import ChatNetwork
from models.talk.turns import Prompt, Turn, read_turn
from models.talk.weights import SHIPPED, Weights

__all__ = ["Prompt", "Talker"]

_FULL_WIDTH = str.maketrans("!?", "！？")
_LARGEST_BATCH = 16  # Larger ones outgrow the processor's cache, and are no faster.


class Talker:
    def __init__(self, generator: Generator, names: Set[str] = frozenset()) -> None:
        self.generator, self._names = generator, names

    @classmethod
    def load(cls, weights: Path | None = None, device: str = "cpu", *, names: Set[str] = frozenset()) -> Self:
        """Load the shipped generator or the one in the folder `weights`, or raise `ModelError`.

        `names` are those of real people and teams, of which a reply may assert nothing.
        """
        loaded = Weights.load(weights or SHIPPED)
        if not isinstance(loaded.network, ChatNetwork):
            raise ModelError(f"{weights} has the paper preset, which is for comparison only; train the chat preset.")
        if device == "cpu" and int8.is_supported():
            int8.quantise(loaded.network)
        return cls(Generator(loaded, device), names)

    def read(self, prompt: Prompt) -> Turn:
        return read_turn(prompt, self.generator.rarity, self._names)

    @torch.inference_mode()
    def reply(self, prompts: Sequence[Prompt]) -> list[str]:
        """Return one sendable line for each prompt."""
        turns = [self.read(prompt) for prompt in prompts]
        replies = [turn.written for turn in turns]
        waiting = [at for at, turn in enumerate(turns) if turn.context]
        for start in range(0, len(waiting), _LARGEST_BATCH):
            batch = waiting[start : start + _LARGEST_BATCH]
            for at, best in zip(batch, self._generate([turns[at] for at in batch]), strict=True):
                replies[at] = best.text if best else replies[at]
        return [(turn.greeting + reply).translate(_FULL_WIDTH) for turn, reply in zip(turns, replies, strict=True)]

    def _generate(self, turns: Sequence[Turn]) -> list[Candidate | None]:
        proposed = self.generator.propose([turn.context for turn in turns if turn.context])
        allowed = [[c for c in found if self._is_usable(c, turn)] for turn, found in zip(turns, proposed, strict=True)]
        flat = [candidate for found in allowed for candidate in found]
        neutral = iter(self.generator.neutral_likelihoods(flat) if flat else ())
        return [ranking.best([(candidate, next(neutral)) for candidate in found]) for found in allowed]

    def _is_usable(self, candidate: Candidate, turn: Turn) -> bool:
        is_new = not any(candidate.text[:-1] in line for line in turn.said)
        return is_new and ranking.is_allowed(candidate, turn.nouns, turn.mood, self._names)
