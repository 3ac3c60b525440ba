"""Small talk, from a batch of lines to a reply for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch

from models.errors import ModelError
from models.talk import int8, persona, ranking, script
from models.talk.generator import Candidate, Context, Generator
from models.talk.lexicon import document
from models.talk.network import ChatNetwork
from models.talk.text import hear, read_words, respell, tidy
from models.talk.weights import SHIPPED, Weights
from models.tokens import normalise, tokenise

_FULL_WIDTH = str.maketrans("!?", "！？")
_LARGEST_BATCH = 16  # Larger ones outgrow the processor's cache, and are no faster.


@dataclass(frozen=True)
class Prompt:
    text: str
    previous: str = ""  # The bot's last line.
    said: Sequence[str] = ()  # Its recent lines, which it will not repeat.


@dataclass(frozen=True)
class _Turn:
    """A prompt, read. `written` is sent unless there is a context, and a candidate that fits it."""

    written: str
    context: Context | None = None
    greeting: str = ""
    mood: ranking.Mood = ranking.Mood.PLAIN
    said: frozenset[str] = frozenset()


class Talker:
    def __init__(self, generator: Generator) -> None:
        self.generator = generator

    @classmethod
    def load(cls, weights: Path | None = None, device: str = "cpu") -> Self:
        """Load the shipped generator or the one in the folder `weights`, or raise `ModelError`."""
        loaded = Weights.load(weights or SHIPPED)
        if not isinstance(loaded.network, ChatNetwork):
            raise ModelError(f"{weights} has the paper preset, which is for comparison only; train the chat preset.")
        if device == "cpu" and int8.is_supported():
            int8.quantise(loaded.network)
        return cls(Generator(loaded, device))

    @torch.inference_mode()
    def reply(self, prompts: Sequence[Prompt]) -> list[str]:
        """Return one sendable line for each prompt."""
        turns = [self._read(prompt) for prompt in prompts]
        replies = [turn.written for turn in turns]
        waiting = [at for at, turn in enumerate(turns) if turn.context]
        for start in range(0, len(waiting), _LARGEST_BATCH):
            batch = waiting[start : start + _LARGEST_BATCH]
            for at, best in zip(batch, self._generate([turns[at] for at in batch]), strict=True):
                replies[at] = best.text if best else replies[at]
        return [(turn.greeting + reply).translate(_FULL_WIDTH) for turn, reply in zip(turns, replies, strict=True)]

    def _read(self, prompt: Prompt) -> _Turn:
        line, said = tidy(prompt.text) or _emoji_meaning(prompt.text), frozenset(map(normalise, prompt.said))
        greeting, rest = script.split_greetings(line)
        tokens = tokenise(respell(rest))
        words, mood = read_words(tokens), ranking.mood_of(tokens)
        nouns = [word for word in words if word.tokens and persona.may_echo(word.tokens)]
        topic = max(reversed(nouns), key=self.generator.rarity).text if nouns else ""

        def pick(replies: Sequence[str]) -> str:
            return script.choose(replies, topic=topic, said=said, seed=prompt.previous + prompt.text)

        if urgent := script.urgent_replies(line) or script.urgent_replies(rest):
            return _Turn(pick(urgent))
        if persona.is_taboo(tokenise(line)):
            return _Turn(pick(script.written("taboo")))
        if not words or (greeting and len(rest) < 3 and not nouns):
            return _Turn(pick(greeting.replies if greeting else script.written("unclear")))
        brief = greeting.brief if greeting else ""
        if answers := script.answers_to(rest):
            return _Turn(pick(answers), greeting=brief)
        follow_up = pick(script.written("troubled_follow_up" if mood is ranking.Mood.TROUBLED else "follow_up"))
        return _Turn(follow_up, Context(hear(tidy(prompt.previous)), words), brief, mood, said)

    def _generate(self, turns: Sequence[_Turn]) -> list[Candidate | None]:
        proposed = self.generator.propose([turn.context for turn in turns if turn.context])
        allowed = [[c for c in found if _is_usable(c, turn)] for turn, found in zip(turns, proposed, strict=True)]
        flat = [candidate for found in allowed for candidate in found]
        neutral = iter(self.generator.neutral_likelihoods(flat) if flat else ())
        return [ranking.best([(candidate, next(neutral)) for candidate in found]) for found in allowed]


def _is_usable(candidate: Candidate, turn: _Turn) -> bool:
    assert turn.context
    is_new = not any(candidate.text[:-1] in line for line in turn.said)
    return is_new and ranking.is_allowed(candidate, turn.context.prompt, turn.mood)


def _emoji_meaning(text: str) -> str:
    """What a line with no words says. Laughter (w, 笑) counts as an emoji."""
    meanings: dict[str, str] = document("reading")["emoji"]
    return next((meaning for signs, meaning in meanings.items() if not set(signs).isdisjoint(text)), "")
