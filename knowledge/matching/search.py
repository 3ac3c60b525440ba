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

_SEASON = timedelta(220)
_STORIES = 8  # How many stories' facts are scored.
_KIND_WEIGHTS = {"concept": 1.0, "name": 1.2, "number": 1.0, "noun": 1.0, "verb": 0.5, "soft": 0.3}
_ENOUGH, _ENOUGH_WHEN_LONG = 0.55, 0.5  # Coverage that makes a fact an answer.
_ENOUGH_WHEN_OLDER = 0.85  # A later story is about the same things, so this one had better leave no doubt.


def period_of(day: date) -> tuple[datetime, datetime]:
    """When articles about a day are published: previews before it, and reports for some days after."""
    midnight = datetime.combine(day, time(), JAPAN)
    return midnight - timedelta(2), midnight + timedelta(4)


class Search:
    def __init__(self, scope: Scope, vocabulary: Vocabulary) -> None:
        self.scope, self.vocabulary = scope, vocabulary

    def answers(self, question: Question, within: Sequence[Entry] = ()) -> list[Match]:
        """The facts that answer, best first: from these stories, or else from all."""
        matches, latest = self._scored(question, within)
        return [match for match in matches if _is_answer(question, match, latest)]

    def candidates(self, question: Question) -> list[Match]:
        return self._scored(question, ())[0]

    def _scored(self, question: Question, within: Sequence[Entry]) -> tuple[list[Match], date]:
        """Every fact that bears on the question, and the day of the latest story that is about all of it."""
        weights = {need: self._weight(need) for need in question.needs}
        entries = within or self._stories(question, weights)
        scorers = [(entry, Scorer(question, weights, entry, self.vocabulary)) for entry in entries]
        found = [match for _, scorer in scorers for match in scorer.matches()]
        latest = max((entry.account.day for entry, scorer in scorers if scorer.has_everything), default=date.min)
        aged = [replace(match, score=match.score - _staleness(question, latest, match)) for match in found]
        return sorted(aged, key=lambda match: -match.score), latest

    def _weight(self, need: Need) -> float:
        rarity = max(self.scope.rarity(term) for term in need.terms[:1])
        return _KIND_WEIGHTS[need.kind] * (0.4 + rarity)

    def _stories(self, question: Question, weights: dict[Need, float]) -> list[Entry]:
        anchors = [name.surname for name in question.names] + [f"@{team}" for team in question.teams]
        terms = {need.terms[0]: weight for need, weight in weights.items()} | dict.fromkeys(anchors, 3.0)
        terms |= {term: 0.5 for term in question.counts if term[0] != "?"}
        known = sorted((term for term in terms if self.scope.count(term)), key=self.scope.count)
        is_long = question.is_long
        leads = [*anchors[:1], *known[: 3 if is_long or not anchors else 1]] or ([] if terms else [EVERY_STORY])
        period = period_of(question.day) if question.day else None
        if "this_season" in question.cues and not period and not is_long:
            period = (self.scope.at - _SEASON, self.scope.at + timedelta(1))
        found = [entry for _, entry in self.scope.search(list(dict.fromkeys(leads)), terms, 5 * _STORIES, period)]
        fitting = (entry for entry in found if _may_be_of(entry, question.day))
        return [
            entry
            for entry in fitting
            if is_long or (_has_teams(entry, question) and _is_in_setting(entry, question, self.vocabulary))
        ][:_STORIES]


def _may_be_of(entry: Entry, day: date | None) -> bool:
    return day is None or day in entry.days or day == entry.day_published


def _has_teams(entry: Entry, question: Question) -> bool:
    account = entry.account
    return all(team in account.teams or f"@{team}" in account.terms for team in question.teams)


def _is_in_setting(entry: Entry, question: Question, vocabulary: Vocabulary) -> bool:
    """A team's name means its first team."""
    account = entry.account
    is_of_team = (
        bool(question.teams)
        and not question.names
        and all(vocabulary.is_a(term, "=play") or vocabulary.is_a(term, "=outcome") for term in question.concepts)
    )
    return not (account.setting and account.is_play and is_of_team)


def _staleness(question: Question, latest: date, match: Match) -> float:
    """The less a question describes what it wants, the more surely it means the latest."""
    days = max(0, (latest - match.entry.account.day).days)
    specifics = 1 if question.concepts & {"=win", "=lose", "=score", "=outcome"} else len(question.firm_needs)
    return (0.01 if question.is_long else 0.3 / (1 + specifics**2 / 3)) * math.log2(1 + days)


def _is_answer(question: Question, match: Match, latest: date) -> bool:
    if question.is_long:
        return match.coverage >= _ENOUGH_WHEN_LONG
    is_superseded = question.day is None and match.entry.account.day < latest
    enough = _ENOUGH_WHEN_OLDER if is_superseded else _ENOUGH
    return match.coverage >= enough and not _lacks_the_point(question, match)


def _lacks_the_point(question: Question, match: Match) -> bool:
    """A fan's own word may be missing from the story, so long as the story has what it goes with."""
    missing = [need for need in match.missing if need.kind != "soft"]
    met = [need for need in question.firm_needs if need not in missing and need.kind != "name"]
    if any(need.kind not in ("verb", "noun") for need in missing):
        return True
    nouns = sum(need.kind == "noun" for need in missing)
    is_typed = question.gap in ("who", "which", "amount", "when", "where")
    return nouns > (bool(met) and is_typed) or (
        bool(missing) and not met and not question.counts and question.gap != "who"
    )
