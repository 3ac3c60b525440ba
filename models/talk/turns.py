"""Sorting out the lines whose reply is written in full, from those that are read and answered in two parts."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from models.talk import house, persona, script
from models.talk.lexicon import document, holds
from models.talk.line import Line
from models.talk.text import hear, tidy
from models.tokens import normalise, tokenise

_DRAWN_OUT = re.compile("(?<=[ぁ-ん])[ーっぁぃぅぇぉ]+(?=$|[、。!?])|(?<=[までさ])ー(?=[すい])")  # おやすみぃ, きまーす


@dataclass(frozen=True)
class Prompt:
    text: str
    previous: str = ""  # The bot's last line.
    said: Sequence[str] = ()  # Its recent lines, which it will not repeat.


@dataclass(frozen=True)
class Turn:
    text: str  # Tidied, and without the greeting that opened it.
    greeting: str  # What is said to that.
    written: Sequence[str]  # The replies to choose from, if the line needs no reading.
    previous: str
    said: Sequence[str]

    @classmethod
    def of(cls, prompt: Prompt) -> "Turn":
        line = _DRAWN_OUT.sub("", tidy(prompt.text)) or _emoji_meaning(prompt.text)
        greetings, rest = script.split_greetings(line)
        written = _whole_replies(line, greetings, rest)
        greeting = "" if written else "".join(kind.brief for kind in greetings[:2])
        said = [normalise(text) for text in (*prompt.said, prompt.previous)]
        return cls(rest, greeting, written, tidy(prompt.previous), said)

    @property
    def seed(self) -> str:
        return self.previous + self.text


def guarded_replies(turn: Turn, line: Line, acts: Mapping[str, float], names: Set[str]) -> Sequence[str]:
    """The written replies to a line about the bot, a long greeting, or a line that a friendly reply would endorse."""
    is_named = any(noun.text in names for noun in line.nouns.values())
    is_fans = house.chance("ball", acts) > 0.5
    if holds(line.tokens, "insult_words"):
        return () if is_fans and line.is_of_baseball else script.written("heated")
    asks_for_fact = script.asks_for_fact(turn.text)
    if is_named and (asks_for_fact or holds(line.tokens, "accusing_words")):
        return script.written("about_someone")
    if _is_of_a_people(line) and house.chance("judging", acts) > 0.4:
        return script.written("about_people")
    is_a_dig = holds(line.tokens, "person_words") and any(token.lemma == "過ぎる" for token in line.tokens)
    if is_a_dig and house.chance("judging curious", acts) > 0.5:
        return script.written("about_claims")
    if holds(line.tokens, "claiming_words") and house.chance("assent gripe", acts) > 0.4:
        return script.written("about_claims")
    answers = () if is_named and is_fans else script.answers_to(turn.text)
    is_pleasantry = turn.greeting and not line.is_of_baseball and house.chance("news", acts) < 0.6
    return answers or (script.written("welcome") if is_pleasantry else ())


def _is_of_a_people(line: Line) -> bool:
    """A place that is run down stands for its people."""
    is_of_place = any(mention.topic == "region" for mention in line.mentions)
    return persona.is_group(line.tokens) or (is_of_place and holds(line.tokens, "trouble_words"))


def _whole_replies(line: str, greetings: Sequence[script.Kind], rest: str) -> Sequence[str]:
    if urgent := script.urgent_replies(line) or script.urgent_replies(rest):
        return urgent
    if persona.is_taboo(tokenise(line)):
        return script.written("taboo")
    words = hear(rest)
    if not greetings:
        return () if words else script.written("unclear")
    if words and (len(rest) > 2 or words[0].tokens):
        return ()
    return [greetings[0].brief + reply for reply in greetings[1].replies] if greetings[1:] else greetings[0].replies


def _emoji_meaning(text: str) -> str:
    """What a line with no words says. Laughter (w, 笑) counts as an emoji."""
    meanings: dict[str, str] = document("reading")["emoji"]
    return next((meaning for signs, meaning in meanings.items() if not set(signs).isdisjoint(text[:20])), "")
