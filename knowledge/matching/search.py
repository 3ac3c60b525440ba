"""From a question to the facts that answer it: find a few stories, score their facts, keep those good enough."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from knowledge.index import EVERY_STORY, Entry, Scope
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.match import Match
from knowledge.matching.scoring import Scorer
from knowledge.questions.records import Need, Question

_OF_A_GAME = ("=play", "=outcome", "=crowd")
_THESE_DAYS = timedelta(14)
_SEASON = timedelta(220)
_FOUND, _STORIES, _REPORTS = 30, 8, 3  # Stories found, those whose facts are scored, and the most of one event.
_ANCHOR_WEIGHT = 3.0
_WHOLE = 0.97
_KIND_WEIGHTS = {"concept": 1.0, "name": 1.2, "number": 1.0, "noun": 1.0, "verb": 0.5, "soft": 0.3}
_ENOUGH = 0.55  # Coverage that makes a fact an answer.
_ENOUGH_WHEN_OLDER = 0.85  # A later story is about the same things, so this one had better leave no doubt.


class Search:
    def __init__(self, scope: Scope, vocabulary: Vocabulary) -> None:
        self.scope, self.vocabulary = scope, vocabulary

    def answers(self, question: Question, within: Sequence[Entry] = ()) -> list[Match]:
        """The facts that answer, best first: from these stories, or else from all."""
        return [match for match in self.candidates(question, within) if match.is_answer]

    def candidates(self, question: Question, within: Sequence[Entry] = ()) -> list[Match]:
        """Every fact that bears on the question. A long one describes its answer in words that no rule foresees."""
        matches, latest = ([], date.min) if question.is_long else self._scored(question, within)
        for match in matches:
            match.is_answer = _is_answer(question, match, latest)
        return matches

    def _scored(self, question: Question, within: Sequence[Entry]) -> tuple[list[Match], date]:
        """The facts, best first, and the day of the latest story that is about all of it."""
        weights = {need: self._weight(need) for need in question.needs}
        found: list[Match] = []
        latest = settled = date.min
        for entry in within or self._stories(question, weights):
            if entry.day < settled:
                continue
            scorer = Scorer(question, weights, entry, self.vocabulary)
            matches = list(scorer.matches())
            found += matches
            latest = max(latest, entry.day) if scorer.has_everything else latest
            # No earlier story can beat one that meets the whole question.
            settled = entry.day if any(match.coverage >= _WHOLE and match.is_in_body for match in matches) else settled
        for match in found:
            match.score -= _staleness(question, latest, match)
        return sorted(found, key=lambda match: -match.score), latest

    def _weight(self, need: Need) -> float:
        rarity = self.scope.rarity(need.terms[0])
        return _KIND_WEIGHTS[need.kind] * (0.4 + rarity)

    def _stories(self, question: Question, weights: dict[Need, float]) -> Iterator[Entry]:
        """The stories that have most of the question's terms, with only a few reports of any one event."""
        reports: Counter[object] = Counter()
        for entry in self._found(question, weights):
            event, article = (entry.day, frozenset(entry.teams) or entry.title), (entry.day, entry.title, "")
            if reports[event] < _REPORTS and not reports[article] and self._fits(entry, question):
                reports.update((event, article))
                yield entry
                if reports.total() == 2 * _STORIES:
                    return

    def _found(self, question: Question, weights: dict[Need, float]) -> list[Entry]:
        anchors = [name.surname for name in question.names] + [f"@{team}" for team in question.teams]
        terms = {need.terms[0]: weight for need, weight in weights.items()} | dict.fromkeys(anchors, _ANCHOR_WEIGHT)
        terms |= {term: 0.5 for term in question.counts if term[0] != "?"}
        rarest = sorted((term for term in terms if self.scope.count(term)), key=self.scope.count)
        leads = [*anchors[:1], *rarest[: 1 if anchors else 3]] if terms else [EVERY_STORY]
        return self.scope.search(
            list(dict.fromkeys(leads)), terms, _FOUND, day=question.day, since=self._horizon(question)
        )

    def _horizon(self, question: Question) -> datetime | None:
        """How far back a question can mean. サヨナラ打ったの誰？ is about these days' games, and never an old one."""
        is_of_game = [
            any(self.vocabulary.is_a(need.terms[0], kind) for kind in _OF_A_GAME) for need in question.firm_needs
        ]
        is_routine = bool(is_of_game) and all(is_of_game)
        if is_routine and not question.names and question.gap != "when":
            return next((entry.published - _THESE_DAYS for entry in self.scope.newest(EVERY_STORY, 1)), None)
        is_of_season = "this_season" in question.cues or (is_routine and not question.gap and not question.day)
        return self.scope.at - _SEASON if is_of_season else None

    def _fits(self, entry: Entry, question: Question) -> bool:
        if not question.teams:
            return True
        has_teams = all(team in entry.teams or f"@{team}" in entry.account.terms for team in question.teams)
        return has_teams and _is_in_setting(entry, question, self.vocabulary)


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
    days = max(0, (latest - match.entry.day).days)
    specifics = 1 if question.concepts & {"=win", "=lose", "=score", "=outcome"} else len(question.firm_needs)
    return 0.3 / (1 + specifics**2 / 3) * math.log2(1 + days)


def _is_answer(question: Question, match: Match, latest: date) -> bool:
    is_superseded = question.day is None and match.entry.day < latest
    if is_superseded and question.names and question.counts and question.is_in_concepts:
        return False  # 何号？ may have gone up since, which is for the weighing to tell.
    enough = _ENOUGH_WHEN_OLDER if is_superseded else _ENOUGH
    return match.coverage >= enough and not _lacks_the_point(question, match)


def _lacks_the_point(question: Question, match: Match) -> bool:
    """A fan's own word may be missing from the story, so long as the story has what it goes with."""
    missing = [need for need in match.missing if need.kind != "soft"]
    met = [need for need in question.firm_needs if need not in missing and need.kind != "name"]
    if any(need.kind not in ("verb", "noun") for need in missing):
        return True
    nouns = sum(need.kind == "noun" for need in missing)
    is_typed = question.gap in ("who", "which", "amount", "when", "where", "how")
    return nouns > (bool(met) and is_typed) or (
        bool(missing) and not met and not question.counts and question.gap != "who"
    )
