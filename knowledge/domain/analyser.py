"""The parser, with a pack's names and its sense of what matters."""

from functools import cached_property

from knowledge.domain.pack import Pack
from knowledge.domain.vocabulary import build_lexicon
from models.parsing.parser import Context, Parser
from models.parsing.records import Sentence
from models.parsing.sentences import LONGEST
from models.tokens import normalise


class Analyser:
    """Reads articles and questions of one domain. Build it once and keep it."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._parser = Parser(build_lexicon(pack))

    def analyse(self, text: str) -> list[Sentence]:
        """The sentences of a text, with dropped subjects carried from one to the next."""
        return self._parser.parse(text)

    def article(self, title: str, body: str) -> tuple[list[Sentence], list[Sentence]]:
        """The sentences of a headline and of its body, read as one document."""
        context = Context()
        return self._parser.parse(title, context), self._parser.parse(body, context)

    def question(self, text: str) -> Sentence:
        """A fan's message as one sentence, of which at most the first 300 characters are read."""
        return self._casual_parser.sentence(normalise(text).strip()[:LONGEST])

    def domain_score(self, text: str) -> float:
        sentences = self.analyse(text[:600])
        return min(1.0, sum(e.kind in ("team", "play", "record", "inning") for s in sentences for e in s.entities) / 4)

    def is_on_domain(self, text: str) -> bool:
        return self.domain_score(text) >= 0.25

    @cached_property
    def _casual_parser(self) -> Parser:
        return Parser(build_lexicon(self.pack, kana=True))
