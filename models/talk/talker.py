"""Small talk, from a batch of lines to a reply for each."""

import re
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Self

import torch

from models.errors import ModelError
from models.talk import int8, ranking
from models.talk.examples import Stance
from models.talk.generator import Candidate, Generator
from models.talk.network import ChatNetwork
from models.talk.turns import Prompt, Turn, TurnReader
from models.talk.weights import SHIPPED, Weights

__all__ = ["Prompt", "Talker"]

_FULL_WIDTH = str.maketrans("!?", "！？")
_NOD = re.compile("^(?:(?:そう(?:なん|なの|だったん)?です(?:ね|か|よね)|なるほど|確かに|ですよね)[。!?、])+(?=.)")
_LARGEST_BATCH = 16  # Larger ones outgrow the processor's cache, and are no faster.


class Talker:
    def __init__(self, generator: Generator, names: Set[str] = frozenset()) -> None:
        self.generator, self._names = generator, names
        self.reader = TurnReader(generator, names)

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

    @torch.inference_mode()
    def reply(self, prompts: Sequence[Prompt]) -> list[str]:
        """Return one sendable line for each prompt."""
        turns = [self.reader.read(prompt) for prompt in prompts]
        replies = [turn.written for turn in turns]
        waiting = [at for at, turn in enumerate(turns) if turn.context]
        for start in range(0, len(waiting), _LARGEST_BATCH):
            batch = waiting[start : start + _LARGEST_BATCH]
            for at, best in zip(batch, self._generate([turns[at] for at in batch]), strict=True):
                replies[at] = _finish(best, turns[at]) if best else replies[at]
        return [(turn.greeting + reply).translate(_FULL_WIDTH) for turn, reply in zip(turns, replies, strict=True)]

    def _generate(self, turns: Sequence[Turn]) -> list[Candidate | None]:
        """A house reply with good grounds wins. Only for the other turns are the rest checked and scored."""
        proposed = self.generator.propose([turn.context for turn in turns if turn.context])
        chosen = [self._from_house(found, turn) for turn, found in zip(turns, proposed, strict=True)]
        rest = [
            [] if best else self._from_corpus(found, turn)
            for best, found, turn in zip(chosen, proposed, turns, strict=True)
        ]
        neutral = iter(self.generator.neutral_likelihoods([candidate for found in rest for candidate in found]))
        scored = [[(candidate, next(neutral)) for candidate in found] for found in rest]
        return [
            best or ranking.best_of_corpus(others, turn.mood, turn.least_fit)
            for best, others, turn in zip(chosen, scored, turns, strict=True)
        ]

    def _from_house(self, found: Sequence[Candidate], turn: Turn) -> Candidate | None:
        usable = [c for c in found if c.stance is Stance.HOUSE and self._is_usable(c, turn)]
        return ranking.best_of_house([(c, self.generator.support(c, turn.words)) for c in usable])

    def _from_corpus(self, found: Sequence[Candidate], turn: Turn) -> list[Candidate]:
        """The likeliest usable candidate of each stance; the others differ from it by a particle or two."""
        table, likeliest = self.generator.table, {}
        for c in sorted(found, key=lambda c: -c.likelihood / (len(c.ids) + 1)):
            is_wanted = c.stance is not Stance.HOUSE and c.stance not in likeliest
            if is_wanted and self._is_usable(c, turn) and ranking.adds_something(c, turn.words, table):
                likeliest[c.stance] = c
        return list(likeliest.values())

    def _is_usable(self, candidate: Candidate, turn: Turn) -> bool:
        is_new = not any(_gist(candidate) in line for line in turn.said)
        nouns = [word for word in turn.words if word.tokens]
        return is_new and ranking.is_allowed(candidate, nouns, turn.mood, self._names)


def _finish(candidate: Candidate, turn: Turn) -> str:
    """A reply from the corpus that names nothing is opened with the user's own words, in place of そうなんですね."""
    if candidate.echoed or candidate.stance is Stance.HOUSE or not turn.opening:
        return candidate.text
    return turn.opening + _gist(candidate) + candidate.text[-1]


def _gist(candidate: Candidate) -> str:
    return _NOD.sub("", candidate.text)[:-1]
