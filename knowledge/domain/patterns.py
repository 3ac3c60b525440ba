"""Predicate-argument patterns, and their counts in a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from models.parsing.records import Argument, Frame, Sentence, Word
from models.parsing.sentences import LONGEST

# The paper classes people, organisations and places, and expects innings and records to help as well.
UNCLASSED = frozenset({"play"})
_WORDS = frozenset({"person", "team", "place", "organisation", "play"})
LIGHT_VERBS = frozenset({"する", "なる", "ある", "いる"})


class Pattern(NamedTuple):
    """金本 ガ 打つ. `kind` is the argument's class, such as (person), or the word again if it has none."""

    argument: str
    kind: str
    case: str
    predicate: str

    @property
    def classed(self) -> tuple[str, str, str]:
        return self.kind, self.case, self.predicate


def class_of(argument: Argument) -> str:
    entity = argument.entity
    return f"({entity.kind})" if entity and entity.kind not in UNCLASSED else argument.head


def patterns_of(frame: Frame) -> list[Pattern]:
    return [Pattern(argument.head, class_of(argument), argument.case, frame.predicate) for argument in frame.arguments]


def terms_of(words: Iterable[Word]) -> Iterator[str]:
    """What shows a text's subject: its nouns and verbs, and the classes of what the pack knows."""
    for word in words:
        if entity := word.entity:
            # Any text may hold a surname from the roster, but a full name is telling.
            yield f"({entity.kind}{'!' * bool(entity.ids)}{'!' * (bool(entity.ids) and len(entity.text) > 3)})"
        if word.pos in ("名詞", "動詞") and (entity is None or entity.kind in _WORDS):
            yield word.base


@dataclass(slots=True)
class Counts:
    """How often each thing occurs in one corpus. The `_documents` count an article once."""

    documents: int = 0
    patterns: Counter[Pattern] = field(default_factory=Counter)
    predicates: Counter[str] = field(default_factory=Counter)
    arguments: Counter[str] = field(default_factory=Counter)
    predicate_documents: Counter[str] = field(default_factory=Counter)
    argument_documents: Counter[str] = field(default_factory=Counter)
    term_documents: Counter[str] = field(default_factory=Counter)
    openings: list[set[str]] = field(default_factory=list)  # The terms of each headline, and of each article's start.

    def add(self, article: list[Sentence]) -> None:
        frames = [frame for sentence in article for frame in sentence.frames if frame.form != "state"]
        patterns = [pattern for frame in frames for pattern in patterns_of(frame)]
        predicates = [frame.predicate for frame in frames]
        arguments = [word for pattern in patterns for word in {pattern.argument, pattern.kind}]
        before = accumulate((len(sentence.text) for sentence in article), initial=0)
        opening = [
            word for s, at in zip(article, before, strict=False) for word in s.words if at + word.start < LONGEST
        ]
        self.openings += [set(terms_of(words)) for words in (article[0].words, opening)] if article else []
        self.documents += 1
        self.patterns.update(patterns)
        self.predicates.update(predicates)
        self.arguments.update(arguments)
        self.predicate_documents.update(set(predicates))
        self.argument_documents.update(set(arguments))
        self.term_documents.update({term for sentence in article for term in terms_of(sentence.words)})

    @classmethod
    def of(cls, articles: Iterable[list[Sentence]]) -> "Counts":
        counts = cls()
        for article in articles:
            counts.add(article)
        return counts
