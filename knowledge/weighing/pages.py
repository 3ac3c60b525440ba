"""A story laid out in arrays, with all that can be known of its clauses before a question is asked."""

import re

import numpy as np

from knowledge.domain.spelling import folded
from knowledge.index import Entry
from knowledge.language.numbers import SCORE
from knowledge.reading.records import Account, Fact

_HIRAGANA = re.compile("[ぁ-ん]")
_SORTS = ("=news", "=play", "=outcome", "=score", "=reason", "=place", "?date", "?quote")
_SHAPES = (
    SCORE,
    re.compile("^[―-]{2}|[?か]。?$"),  # An interviewer's question, which the next sentence answers.
    re.compile("の[はが]|理由は|きっかけは"),  # 勧めたのは梅野だった
    re.compile(r"\d{4}年|昨[年季]|去年|当時"),
    re.compile("来[年季]|今後|次[回戦は]"),
)


class Page:
    """`traits` is [clauses, features]. `marks` is [marks, clauses], and tells what sort of thing each clause says."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.account = entry, entry.account
        facts, terms = self.account.facts, self.account.terms
        self.texts = folded("\0".join(fact.text.replace("\0", " ") for fact in facts)).split("\0")
        self.sentences = np.array([fact.sentence for fact in facts], np.int64)
        self.people = [term for term in terms if term.startswith("?person:")]
        self.teams = [term for term in terms if term[0] == "@"]
        self.names = {term: folded(term.partition(":")[2]) for term in terms if term.startswith("?name:")}
        self.traits = np.array([_traits(self.account, index, fact) for index, fact in enumerate(facts)], np.float32)
        self.marks = np.zeros((len(_SORTS) + len(_SHAPES), len(facts)), np.float32)
        for row, term in enumerate(_SORTS):
            self.marks[row, self.account.facts_with([term])] = 1
        self.marks[len(_SORTS) :] = [[bool(shape.search(fact.text)) for fact in facts] for shape in _SHAPES]


def _traits(account: Account, index: int, fact: Fact) -> tuple[float, ...]:
    facts = account.facts
    return (
        fact.is_headline,
        fact.sentence == 1,
        1 / (1 + fact.sentence / 3),
        index / len(facts),
        index == 0 or facts[index - 1].sentence != fact.sentence,
        index + 1 == len(facts) or facts[index + 1].sentence != fact.sentence,
        min(len(fact.text), 200) / 100,
        min(fact.importance, 1.0),
        fact.is_planned,
        fact.is_dated,
        fact.day is None,
        fact.day is not None and fact.day < account.day,
        fact.day is not None and fact.day > account.day,
        min(len(fact.parts), 3) / 3,
        bool(fact.unsaid),
        "「" in fact.text,
        min(sum(map(str.isdigit, fact.text)), 8) / 8,
        fact.ending is None,
        len(_HIRAGANA.findall(fact.text)) / len(fact.text),  # A table or a list of links has few.
        account.is_play,
        bool(account.games),
        bool(account.setting),
        min(len(facts), 60) / 30,
        facts[-1].sentence == 0,
    )
