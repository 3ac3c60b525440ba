"""The terms of each fact: its concepts, words, numbers and P-A patterns, and what it has to fill a question's gap."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from knowledge.language.marks import Marker
from knowledge.reading.clauses import Clause
from knowledge.reading.records import Fact, Person
from knowledge.reading.scores import final_score

_QUOTATION = re.compile("」(?:と|など|。|$)")
_FUNCTION_WORDS = ("助詞", "助動詞", "補助記号")
_PERIOD = re.compile(r"\d(?:週間|[かカヶ]月)(?!ぶり|前)|[上中下]旬|来[週月季年]")
_UNIT = re.compile(r"\d[万億千]?([^\d\W]|%)")
_FILLING_KINDS = {"place": "=place", "date": "?date"}


def terms_of(
    clauses: Sequence[Clause], facts: Sequence[Fact], people: Sequence[Person], marker: Marker
) -> dict[str, tuple[int, ...]]:
    holders = defaultdict(list)
    for index, (clause, fact) in enumerate(zip(clauses, facts, strict=True)):
        terms = {*clause.concepts} - {"=score"}  # Only a final score counts, and `_fillers` knows which that is.
        terms.update(*[marker.word_terms(word) for word in clause.words if word.pos not in _FUNCTION_WORDS])
        terms.update(term for mark in marker.values(clause.text) for term in mark.terms)
        terms.update(term for frame in clause.frames for term in marker.pattern_terms(frame))
        terms.update(people[part.person].surname for part in fact.parts)
        terms.update(_fillers(clause, marker))
        for term in terms:
            holders[term].append(index)
    return {term: tuple(holders[term]) for term in sorted(holders)}


def _fillers(clause: Clause, marker: Marker) -> Iterator[str]:
    if final_score(clause, marker):
        yield from ("=score", "=outcome")
    if clause.is_speech or _QUOTATION.search(clause.text):
        yield from ("=quote", "?quote")
    if _PERIOD.search(clause.text):
        yield "?date"
    for unit in _UNIT.findall(clause.text):
        yield f"?unit:{unit}"
    for word, following in pairwise([*clause.words, None]):
        if word and (word.entity or word.subpos == "固有名詞"):
            kind = word.entity.kind if word.entity else "organisation"
            if kind in _FILLING_KINDS:
                yield _FILLING_KINDS[kind]
            if word.entity and kind == "person":
                yield f"?person:{marker.surname(word.entity)}"
            if kind in ("team", "organisation", "place"):
                yield f"?name:{(word.entity and marker.team_id(word.entity)) or word.surface}"
                if following and following.surface in ("は", "が"):
                    yield from (f"?subject:{term}" for term in marker.word_terms(word))
