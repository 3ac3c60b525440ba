"""A user's line, read once for all that a reply depends on."""

from collections.abc import Set
from dataclasses import dataclass

from models.talk import persona
from models.talk.text import Word, read_words, respell, spans
from models.talk.topics import Mention, TopicFinder
from models.tokens import Token, tokenise


@dataclass(frozen=True)
class Line:
    tokens: list[Token]
    words: list[Word]  # As the generator hears them.
    nouns: dict[int, Word]  # Noun phrases, by the place of their last token.
    names: set[int]  # The places of those that hold a name.
    mentions: list[Mention]
    is_of_baseball: bool

    @property
    def is_polite(self) -> bool:
        return any(token.lemma in ("です", "ます") for token in self.tokens)

    @classmethod
    def read(cls, tidied: str, finder: TopicFinder, names: Set[str]) -> "Line":
        tokens = finder.mend(tokenise(respell(tidied)))
        nouns = {place: word for word, place in spans(tokens) if word.tokens}
        named = {place for place, word in nouns.items() if persona.is_name(word.tokens, names)}
        mentions = finder.find(tokens, named)
        people = [nouns[place] for place in named - {mention.place for mention in mentions}]  # Not 鷹 or 京都.
        is_named = any(noun.text in names or noun.tokens[0].surface in names for noun in people)
        is_of_baseball = is_named or any(mention.topic == "jargon" for mention in mentions)
        return cls(tokens, read_words(tokens), nouns, named, mentions, is_of_baseball)
