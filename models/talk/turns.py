"""Deciding what a line needs: a written reply, or a generated one with a question in reserve."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from models.talk import persona, script
from models.talk.generator import Context, Generator
from models.talk.lexicon import document, holds
from models.talk.ranking import LEAST_FIT, Mood, mood_of, names_ailment
from models.talk.reflection import Reflection, reflect
from models.talk.text import Word, hear, read_words, respell, tidy
from models.tokens import normalise, tokenise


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
    opening: str = ""  # The user's clause or topic, said back.
    least_fit: float = 0

    @property
    def words(self) -> Sequence[Word]:
        return self.context.prompt if self.context else ()


class TurnReader:
    def __init__(self, generator: Generator, names: Set[str]) -> None:
        self._rarity, self._table, self._names = generator.rarity, generator.table, names

    def read(self, prompt: Prompt) -> Turn:
        line = tidy(prompt.text) or _emoji_meaning(prompt.text)
        greetings, rest = script.split_greetings(line)
        if replies := _whole_replies(line, greetings, rest):
            return Turn(_pick(replies, "", prompt))
        greeting = "".join(kind.brief for kind in greetings[:2])
        if answers := script.answers_to(rest):
            asked = hear(persona.sentences(rest)[-1])
            is_about_someone = any(a.text in self._names and b.key in ("は", "が", "って") for a, b in pairwise(asked))
            answers = script.written("about_someone") if is_about_someone and "好き" not in rest else answers
            return Turn(_pick(answers, self._topic(asked), prompt), greeting)
        return self._for_generator(rest, prompt, greeting)

    def _for_generator(self, line: str, prompt: Prompt, greeting: str) -> Turn:
        tokens = tokenise(respell(line))
        words, mood, reflection = read_words(tokens), mood_of(tokens), reflect(tokens, self._names)
        mood = Mood.TROUBLED if mood is Mood.PLAIN and names_ailment(words, self._table) else mood
        topic = reflection.clause if reflection else self._topic(words)
        agrees = reflection is None and script.seeks_agreement(line)
        # The better the question in reserve, the better a candidate must fit.
        if reflection:
            opening, least_fit = f"{topic}んですね。", LEAST_FIT + 0.2
        elif topic and not agrees:
            opening, least_fit = f"{topic}ですか。", LEAST_FIT
        else:
            opening, least_fit = "", LEAST_FIT - 0.15
        question = _pick(_follow_ups(reflection, mood, agrees), topic, prompt)
        context = Context(hear(tidy(prompt.previous)), words)
        return Turn(question, greeting, context, mood, _said(prompt), opening, least_fit)

    def _topic(self, words: Sequence[Word]) -> str:
        """A name or else the rarest noun says most about a line. Beside a name, 引退 would be a claim."""
        nouns = [word for word in words if word.tokens and persona.may_echo(word.tokens)]
        if any(persona.is_name(word.tokens, self._names) for word in words):
            nouns = [word for word in nouns if not holds(word.tokens, "result_words")]
        return (
            max(reversed(nouns), key=lambda w: (w.text in self._names, self._rarity(w), len(w.text))).text
            if nouns
            else ""
        )


def _whole_replies(line: str, greetings: Sequence[script.Kind], rest: str) -> Sequence[str]:
    """The written replies to a line that needs nothing more, if it is one."""
    tokens = tokenise(line)
    if urgent := script.urgent_replies(line) or script.urgent_replies(rest):
        return urgent
    if persona.is_taboo(tokens):
        return script.written("taboo")
    if holds(tokens, "insult_words"):
        return script.written("heated")
    words = hear(rest)
    if not greetings:
        return () if words else script.written("unclear")
    if words and (len(rest) > 2 or words[0].tokens):
        return ()
    return [greetings[0].brief + reply for reply in greetings[1].replies] if greetings[1:] else greetings[0].replies


def _pick(replies: Sequence[str], topic: str, prompt: Prompt) -> str:
    return script.choose(replies, topic=topic, said=_said(prompt), seed=prompt.previous + prompt.text)


def _said(prompt: Prompt) -> list[str]:
    return [normalise(line) for line in (*prompt.said, prompt.previous)]


def _follow_ups(reflection: Reflection | None, mood: Mood, agrees: bool) -> Sequence[str]:
    """The questions to ask if no candidate fits."""
    if reflection is None:
        return script.written(("troubled_" if mood is Mood.TROUBLED else "agreeing_" if agrees else "") + "follow_up")
    by_tense = mood is Mood.PLAIN or reflection.tense == "wish"
    questions: list[str] = document("script")["reflecting"][reflection.tense if by_tense else mood.value]
    return questions


def _emoji_meaning(text: str) -> str:
    """What a line with no words says. Laughter (w, 笑) counts as an emoji."""
    meanings: dict[str, str] = document("reading")["emoji"]
    return next((meaning for signs, meaning in meanings.items() if not set(signs).isdisjoint(text[:20])), "")
