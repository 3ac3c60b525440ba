"""The parser, with a pack's names and its sense of what matters."""

from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from knowledge.domain.importance import Judge, Scores, load_scores
from knowledge.domain.pack import Pack
from knowledge.domain.patterns import terms_of
from knowledge.domain.spelling import plain_kanji
from knowledge.domain.vocabulary import build_lexicon
from models.parsing.parser import Context, Parser
from models.parsing.records import Entity, Sentence
from models.parsing.sentences import LONGEST
from models.tokens import normalise

# Losing an article of the domain is worse than keeping a stray one.
ON_DOMAIN = 0.2
# A headline that scores this much spares reading the body.
SURELY = 0.8
# A listed player is strong evidence but no proof: there is a pitcher called 本田圭佑.
PLAYER_LOG_ODDS = 2.0


class Analyser:
    """Reads articles and questions of one domain. Build it once and keep it."""

    def __init__(self, pack: Pack, scores: Scores | None = None) -> None:
        self.pack = pack
        self._parser = Parser(build_lexicon(pack))
        scores = scores or load_scores(pack.folder)
        self._judge, self._gate = Judge(pack, scores), scores.gate

    def analyse(self, text: str) -> list[Sentence]:
        """The sentences of a text, with dropped subjects carried from one to the next."""
        return self._read([(text, Context())])[0]

    def analyse_all(self, texts: Iterable[str]) -> list[list[Sentence]]:
        """The same for unrelated texts. Short ones go faster together."""
        return self._read([(text, Context()) for text in texts])

    def article(self, title: str, body: str) -> tuple[list[Sentence], list[Sentence]]:
        """The sentences of a headline and of its body, read as one document."""
        context = Context()
        headline, rest = self._read([(title, context), (body, context)])
        return headline, rest

    def question(self, text: str) -> Sentence:
        """A fan's message as one sentence, of which at most the first 300 characters are read."""
        return self._judged(self._casual_parser.sentence(_opening(text)))

    def domain_score(self, text: str) -> float:
        """From 0 to 1, how surely a text is of the domain, going by its first 300 characters."""
        words = self._parser.words(_opening(text))
        listed = any(word.detail == "person" and word.entity and self._is_listed(word.entity) for word in words)
        return self._gate.chance(set(terms_of(words)), PLAYER_LOG_ODDS * listed)

    def is_on_domain(self, text: str) -> bool:
        headline, newline, _ = text[:LONGEST].partition("\n")
        return (bool(newline) and self.domain_score(headline) >= SURELY) or self.domain_score(text) >= ON_DOMAIN

    def _is_listed(self, person: Entity) -> bool:
        """Whether one of the pack's players is named in full, or with the right team."""
        player = self.pack.player(person.ids[0]) if person.ids else None
        if player is None:
            return False
        in_full = bool(player.given_name) and plain_kanji(person.text) == plain_kanji(player.full_name)
        return in_full or player.team == person.team != ""

    def _read(self, texts: list[tuple[str, Context]]) -> list[list[Sentence]]:
        return [list(map(self._judged, sentences)) for sentences in self._parser.parse(texts)]

    def _judged(self, sentence: Sentence) -> Sentence:
        judge, setting = self._judge, self._judge.setting(sentence.words)
        scored = [(frame, judge.importance(frame, setting)) for frame in sentence.frames]
        frames = [replace(frame, importance=score, important=score >= judge.threshold) for frame, score in scored]
        return replace(sentence, frames=tuple(frames))

    @cached_property
    def _casual_parser(self) -> Parser:
        return Parser(build_lexicon(self.pack, kana=True))


def _opening(text: str) -> str:
    return normalise(text.lstrip()[: 2 * LONGEST]).strip()[:LONGEST]
