"""What a clause has for one question besides its clues: a filler for the gap, the right subject, the right day."""

import re
from collections.abc import Iterator

import numpy as np

from knowledge.domain.spelling import folded
from knowledge.language.letters import letter_pairs
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.gaps import Gap
from knowledge.matching.passages import told_clauses
from knowledge.matching.roles import is_named
from knowledge.questions.records import Question
from knowledge.weighing.pages import Page
from knowledge.weighing.records import Floats, Situation
from knowledge.weighing.spread import Spread

FILLER = 0
_COUNTED = re.compile(r"(?:何|なん)([^\Wぁ-ん]\w{0,4})")
_NUMERALS = "0123456789万億千一二三四五六七八九十"


def marks_of(situation: Situation, spread: Spread, vocabulary: Vocabulary) -> Floats:
    """[marks, clauses], each from 0 to 1."""
    question, facts = situation.question, spread.facts
    asked, people = folded(question.text), {f"?person:{name.surname}" for name in question.names}
    others = spread.where(lambda page: page.account.facts_with(term for term in page.people if term not in people))
    plain = spread.marked(
        others if question.gap == "who" else spread.where(lambda page: Gap(question, page.account, vocabulary).facts),
        others,
        spread.where(lambda page: page.account.facts_with(t for t, name in page.names.items() if name not in asked)),
        spread.where(lambda page: page.account.facts_with(t for t in page.teams if t[1:] not in question.teams)),
        spread.where(lambda page: _with_subject(page, question, named=True)),
        spread.where(lambda page: _with_subject(page, question, named=False)),
        [index for index, fact in enumerate(facts) if fact.day == question.day] if question.day else [],
        [index for index, fact in enumerate(facts) if fact.team == question.side] if question.side else [],
        spread.with_terms(question.patterns),
        spread.where(lambda page: told_clauses(page.entry, situation.told)),
    )
    units, pairs = _units(question), set(map(folded, letter_pairs(question.text)))
    graded = spread.marked(
        [clause for unit in units for clause in _counting(unit, spread)],
        [clause for pair in pairs for clause in spread.with_letters(pair)],
    )
    own = np.hstack([page.marks for page in spread.pages])
    return np.vstack([np.minimum(plain, 1), 1 - 0.5 ** graded[0], graded[1] / (len(pairs) or 1), own])


def _with_subject(page: Page, question: Question, *, named: bool) -> Iterator[int]:
    """The clauses whose subject is a person of the question, or is somebody else."""
    account = page.account
    people = {i for i, p in enumerate(account.people) if any(is_named(p, name) for name in question.names) == named}
    facts = enumerate(account.facts if people else ())
    return (index for index, fact in facts for part in fact.parts if part.is_subject and part.person in people)


def _units(question: Question) -> list[str]:
    """Ever more of what follows 何, since 22打席ぶり answers 何打席ぶり better than 19打席 does."""
    counted = folded("".join(_COUNTED.findall(question.text)[-1:]))
    return [counted[: end + 1] for end in range(len(counted))]


def _counting(unit: str, spread: Spread) -> Iterator[int]:
    for clause in spread.with_letters(unit):
        if any(before and before[-1] in _NUMERALS for before in spread.texts[clause].split(unit)[:-1]):
            yield clause
