"""Deciding what a line needs: a written reply, or a generated one with a question in reserve."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

from models.talk import persona, script
from models.talk.generator import Context
from models.talk.lexicon import document
from models.talk.ranking import Mood, mood_of
from models.talk.reflection import reflect
from models.talk.text import Word, hear, read_words, respell, tidy
from models.tokens import Token, normalise, tokenise


@dataclass(frozen=True)
class Prompt:
    text: str
    previous: str = ""  # The bot's last line.
    said: Sequence[str] = ()  # Its recent lines, which it will not repeat.


@dataclass(frozen=True)
class Turn:
    """`written` is sent, after `greeting`, unless there is a context and a candidate that fits it."""

    written: str
    greeting: str = ""
    context: Context | None = None
    mood: Mood = Mood.PLAIN
    said: Sequence[str] = ()

    @property
    def nouns(self) -> list[Word]:
        return [word for word in self.context.prompt if word.tokens] if self.context else []


def read_turn(prompt: Prompt, rarity: Callable[[Word], int], names: Set[str]) -> Turn:
    line, said = tidy(prompt.text) or _emoji_meaning(prompt.text), [normalise(line) for line in prompt.said]
    greeting, rest = script.split_greetings(line)
    tokens = tokenise(respell(rest))
    words, mood = read_words(tokens), mood_of(tokens)
    nouns = [word for word in words if word.tokens and persona.may_echo(word.tokens)]
    topic = max(reversed(nouns), key=rarity).text if nouns else ""  # The rarest noun says most.

    def pick(replies: Sequence[str], topic: str = topic) -> str:
        return script.choose(replies, topic=topic, said=said, seed=prompt.previous + prompt.text)

    if urgent := script.urgent_replies(line) or script.urgent_replies(rest):
        return Turn(pick(urgent))
    if persona.is_taboo(tokenise(line)):
        return Turn(pick(script.written("taboo")))
    if not words or (greeting and len(rest) < 3 and not nouns):
        return Turn(pick(greeting.replies if greeting else script.written("unclear")))
    brief = greeting.brief if greeting else ""
    if answers := script.answers_to(rest):
        return Turn(pick(answers), brief)
    return Turn(
        pick(*_follow_up(tokens, topic, mood, names)), brief, Context(hear(tidy(prompt.previous)), words), mood, said
    )


def _follow_up(tokens: Sequence[Token], topic: str, mood: Mood, names: Set[str]) -> tuple[Sequence[str], str]:
    """The questions to ask if no candidate fits, and the clause or noun that they are about."""
    if reflection := reflect(tokens, names):
        by_tense = mood is Mood.PLAIN or reflection.tense == "wish"
        return document("script")["reflecting"][reflection.tense if by_tense else mood.value], reflection.clause
    return script.written("troubled_follow_up" if mood is Mood.TROUBLED else "follow_up"), topic


def _emoji_meaning(text: str) -> str:
    """What a line with no words says. Laughter (w, 笑) counts as an emoji."""
    meanings: dict[str, str] = document("reading")["emoji"]
    return next((meaning for signs, meaning in meanings.items() if not set(signs).isdisjoint(text[:20])), "")
