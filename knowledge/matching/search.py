"""From a question to the facts that answer it: find a few stories, score their facts, keep those good enough."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from knowledge.articles import JAPAN
from knowledge.index import EVERY_STORY, Entry, Scope
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.scoring import Match, Scorer
from knowledge.questions.records import Need, Question

_STORIES = 8  # How many stories' facts are scored.
_KIND_WEIGHTS = {"concept": 1.0, "name": 1.2, "number": 1.0, "noun": 1.0, "verb": 0.35}
_LONG = 4  # With this many needs a question describes its answer, and some of its words may be the asker's own.
_ENOUGH, _ENOUGH_WHEN_LONG = 0.55, 0.5


def period_of(day: date) -> tuple[datetime, datetime]:
    """When articles about a day are published: previews before it, and reports for some days after."""
    midnight = datetime.combine(day, time(), JAPAN)
    return midnight - timedelta(2), midnight + timedelta(4)


class Search:
    def __init__(self, scope: Scope, vocabulary: Vocabulary) -> None:
        self.scope, self.vocabulary = scope, vocabulary

    def matches(self, question: Question, within: Sequence[Entry] = ()) -> list[Match]:
        """Every fact that bears on the question, best first: from these stories, or else from all."""
        weights = {need: self._weight(need) for need in question.needs}
        entries = within or self._stories(question, weights)
        found = [match for entry in entries for match in Scorer(question, weights, entry, self.vocabulary).matches()]
        if not found:
            return []
        newest = max(match.entry.account.day for match in found)
        aged = [replace(match, score=match.score - _staleness(question, newest, match)) for match in found]
        return sorted(aged, key=lambda match: -match.score)

    def answers(self, question: Question, within: Sequence[Entry] = ()) -> list[Match]:
        return [match for match in self.matches(question, within) if _is_answer(question, match)]

    def _weight(self, need: Need) -> float:
        rarity = max(self.scope.rarity(term) for term in need.terms[:1])
        return _KIND_WEIGHTS[need.kind] * (0.4 + rarity)

    def _stories(self, question: Question, weights: dict[Need, float]) -> list[Entry]:
        anchors = [name.surname for name in question.names] + [f"@{team}" for team in question.teams]
        terms = {need.terms[0]: weight for need, weight in weights.items()} | dict.fromkeys(anchors, 3.0)
        terms |= {term: 0.5 for term in question.counts if term[0] != "?"}
        known = sorted((term for term in terms if self.scope.count(term)), key=self.scope.count)
        is_long = len(question.needs) >= _LONG
        leads = [*anchors[:1], *known[: 3 if is_long or not anchors else 1]] or ([] if terms else [EVERY_STORY])
        period = period_of(question.day) if question.day else None
        found = [entry for _, entry in self.scope.search(list(dict.fromkeys(leads)), terms, 5 * _STORIES, period)]
        fitting = (entry for entry in found if _may_be_of(entry, question.day))
        return [entry for entry in fitting if is_long or _has_teams(entry, question)][:_STORIES]


def _may_be_of(entry: Entry, day: date | None) -> bool:
    return day is None or day in entry.days or day == entry.day_published


def _has_teams(entry: Entry, question: Question) -> bool:
    account = entry.account
    return all(team in account.teams or f"@{team}" in account.terms for team in question.teams)


def _staleness(question: Question, newest: date, match: Match) -> float:
    """The less a question describes what it wants, the more surely it means the latest."""
    days = (newest - match.entry.account.day).days
    specifics = sum(need.kind != "verb" for need in question.needs)
    return min(0.6, 0.3 * math.log2(1 + days)) / (1 + specifics**2 / 2)


def _is_answer(question: Question, match: Match) -> bool:
    if len(question.needs) >= _LONG:
        return match.coverage >= _ENOUGH_WHEN_LONG
    return match.coverage >= _ENOUGH and all(need.kind == "verb" for need in match.missing)
