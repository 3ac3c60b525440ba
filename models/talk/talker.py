"""Small talk, from a batch of lines to a reply for each."""

from collections.abc import Iterator, Sequence, Set
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Self

import torch

from models import int8
from models.errors import ModelError
from models.talk import composing, house, ranking, script
from models.talk.acts import ActReader
from models.talk.composing import Option, Reading
from models.talk.cues import Evidence
from models.talk.echo import Echo
from models.talk.generator import Candidate, Context, Generator
from models.talk.line import Line
from models.talk.network import ChatNetwork
from models.talk.text import hear
from models.talk.topics import TopicFinder
from models.talk.turns import Prompt, Turn, guarded_replies
from models.talk.weights import SHIPPED, Weights

__all__ = ["Prompt", "Talker"]

_FULL_WIDTH = str.maketrans("!?", "！？")
_LARGEST_BATCH = 16  # Larger ones outgrow the processor's cache, and are no faster.


class Talker:
    def __init__(self, generator: Generator, acts: ActReader, names: Set[str] = frozenset()) -> None:
        self.generator, self._acts, self._names = generator, acts, names
        self._topics = TopicFinder(generator.table)
        self._echo = Echo(generator.table, generator.vocabulary.heard, names)

    @classmethod
    def load(cls, weights: Path | None = None, device: str = "cpu", *, names: Set[str] = frozenset()) -> Self:
        """Load the shipped generator or the one in the folder `weights`, or raise `ModelError`.

        `names` are those of real people and teams, of which a reply may assert nothing.
        """
        loaded = Weights.load(weights or SHIPPED)
        if not isinstance(loaded.network, ChatNetwork):
            raise ModelError(f"{weights} has the paper preset, which is for comparison only; train the chat preset.")
        if device == "cpu" and int8.is_supported():
            loaded.network.quantise()
        generator = Generator(loaded, device)
        acts = ActReader.load(weights or SHIPPED, generator)  # It is small, and stays on the CPU.
        if int8.is_supported():
            int8.quantise(acts)
        return cls(generator, acts, names)

    @torch.inference_mode()
    def reply(self, prompts: Sequence[Prompt]) -> list[str]:
        """Return one sendable line for each prompt."""
        turns = [Turn.of(prompt) for prompt in prompts]
        waiting = [turn for turn in turns if not turn.written]
        batches = (waiting[start : start + _LARGEST_BATCH] for start in range(0, len(waiting), _LARGEST_BATCH))
        answers = (answer for batch in batches for answer in self._answer(self.read(batch)))
        replies = (_choose(turn.written, turn) if turn.written else turn.greeting + next(answers) for turn in turns)
        return [reply.translate(_FULL_WIDTH) for reply in replies]

    def read(self, turns: Sequence[Turn]) -> list[Reading]:
        lines = [Line.read(turn.text, self._topics, self._names) for turn in turns]
        acts = self._acts.chances([Evidence.of(line, self.generator.table) for line in lines])
        return [Reading(*read, self._echo.slots(read[1])) for read in zip(turns, lines, acts, strict=True)]

    def _answer(self, readings: Sequence[Reading]) -> Iterator[str]:
        guarded = [guarded_replies(r.turn, r.line, r.acts, self._names) for r in readings]
        wanted = [not written and is_everyday(r) for r, written in zip(readings, guarded, strict=True)]
        generated = iter(self.generate(list(compress(readings, wanted))))
        for reading, written, is_wanted in zip(readings, guarded, wanted, strict=True):
            closings = next(generated) if is_wanted else ()
            yield _choose(written, reading.turn) if written else composing.compose(reading, closings)

    def generate(self, readings: Sequence[Reading]) -> list[list[Option]]:
        """The generator's closings that fit each line."""
        if not readings:
            return []
        proposed = self.generator.propose([Context(hear(r.turn.previous), r.line.words) for r in readings])
        return [
            ranking.best_closings(found, reading, partial(self._is_usable, reading))
            for found, reading in zip(proposed, readings, strict=True)
        ]

    def _is_usable(self, reading: Reading, candidate: Candidate) -> bool:
        return (
            ranking.is_allowed(candidate, reading, self._names)
            and all(map(self._echo.allows, candidate.echoed))
            and ranking.adds_something(candidate, reading.line.words, self.generator.table)
        )


def is_everyday(reading: Reading) -> bool:
    """Whether the generator is asked. It has read no baseball talk, and would answer a question from a life."""
    return house.chance("everyday", reading.acts) >= composing.LEAST_CHANCE


def _choose(replies: Sequence[str], turn: Turn) -> str:
    return script.choose(replies, said=turn.said, seed=turn.seed)
