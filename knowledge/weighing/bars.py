"""What no weight of evidence may overrule. These are the answers that would cost a fan's trust."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import date

import numpy as np
from numpy.typing import NDArray

from knowledge.domain.spelling import plain_kanji
from knowledge.language.days import fans_day
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.results import asks_result, asks_run
from knowledge.matching.roles import Roles, is_about_play, is_named
from knowledge.questions.records import OUTCOMES, Name
from knowledge.reading.records import Account, is_same_name
from knowledge.weighing.clues import Clue
from knowledge.weighing.pages import Page
from knowledge.weighing.records import Floats, Situation
from knowledge.weighing.spread import Spread
from knowledge.weighing.traces import Traces

_RESULTS, _RUNS = ("=outcome", "=called_off"), ("=run",)
_HOW_WAS = re.compile("ど(?:う|ない)?(?:だ|や|じゃ|でし)っ?た")
_BETWEEN_SEASONS = 120  # Days.
_HINTED = 0.4  # The strength of a clue of which a story has a kindred word, or nearly all the letters.


class Bars:
    def __init__(self, situation: Situation, vocabulary: Vocabulary) -> None:
        self._situation, self._vocabulary = situation, vocabulary
        self._question = question = situation.question
        self._today = fans_day(situation.scope.at)
        counts_a_play = any(vocabulary.is_a(f"={term[1:]}", "=play") for term in question.counts[:1])
        self._is_of_play = counts_a_play or is_about_play(question, vocabulary)
        self._is_of_result = bool(question.teams) and asks_result(question)
        # 阪神勝った？ and 何対何？ do. どうだった？ may be answered by any news.
        is_closed = question.gap in ("", "amount") and bool(question.concepts or question.counts)
        self._wants_outcome = self._is_of_result and is_closed
        self._wants_run = is_closed and asks_run(question, vocabulary)  # One win does not answer 連勝してる？

    def passed(self, spread: Spread, traces: Traces, fillers: Floats) -> NDArray[np.bool_]:
        """[clauses]: whether each may be the answer at all. `fillers` marks those that could fill the gap."""
        clauses: NDArray[np.bool_] = self._bear_on_it(spread, traces)[spread.story]
        clauses[spread.where(self._barred)] = False
        clauses &= (self._are_current(spread) & self._are_of_this_season(spread, traces))[spread.story]
        if self._wants_outcome or self._wants_run:
            terms = _RUNS if self._wants_run else _RESULTS
            told = np.maximum(spread.marked(spread.with_terms(terms))[0], fillers)
            clauses &= spread.by_sentence(told)[spread.sentence] > 0
        if self._question.gap == "amount" and self._question.counts:
            clauses &= (fillers > 0) | [any(map(str.isnumeric, text)) for text in spread.texts]
        return clauses

    def _bear_on_it(self, spread: Spread, traces: Traces) -> NDArray[np.bool_]:
        """[stories]: whether each has all the essential clues, and either has some clue or is the thread's."""
        is_hinted = spread.by_story(traces.strength) >= _HINTED
        own = [row for row, clue in enumerate(traces.clues) if clue.kind != "cue" and not clue.is_recalled]
        essential = [row for row in own if self._is_essential(traces.clues[row])]
        is_granted = [not own or page.entry.key in self._situation.thread for page in spread.pages]
        return np.logical_and(is_hinted[essential].all(axis=0), np.logical_or(is_hinted[own].any(axis=0), is_granted))

    def _are_current(self, spread: Spread) -> NDArray[np.bool_]:
        """[stories]: a running total is out of date once the player has done the thing again, counted or not."""
        question = self._question
        is_of_latest = self._is_of_play and question.is_in_concepts and question.day is None
        deeds = {f"={term[1:]}" for term in question.counts[:1] if is_of_latest and "suffers" not in question.cues}
        days = (day for page in spread.pages for day in _days_of(page.account, question.names[:1], deeds))
        latest = max(days, default=date.min)
        return np.array([page.entry.day >= latest for page in spread.pages])

    def _are_of_this_season(self, spread: Spread, traces: Traces) -> NDArray[np.bool_]:
        """[stories]: レッドソックス勝った？ is not answered by last year's game if there is a report of a later one."""
        question, days = self._question, np.array([page.entry.day.toordinal() for page in spread.pages])
        is_bare = all(need.kind == "name" or need.terms[0] in (*OUTCOMES, "=score") for need in question.needs)
        if not (is_bare and question.concepts) or question.names or question.gap not in ("", "amount"):
            return np.ones(len(days), np.bool_)
        names = [row for row, clue in enumerate(traces.clues) if clue.kind == "name" and not clue.is_recalled]
        is_report = [bool(names) and "=outcome" in page.account.terms for page in spread.pages]
        latest = days[(spread.by_story(traces.strength)[names] == 1).all(axis=0) & is_report].max(initial=0)
        return np.array(days > latest - _BETWEEN_SEASONS)

    def _is_essential(self, clue: Clue) -> bool:
        """A story that never names the player says nothing of him, and one with no word of a 抹消 cannot confirm it."""
        question, term = self._question, clue.terms[0]
        if question.is_long:
            return False
        if clue.kind == "person":
            return len(question.names) == 1 and self._situation.scope.person(term) is not None
        is_point = question.point is not None and question.point.terms == clue.terms
        return is_point and not question.gap and self._vocabulary.is_a(term, "=news")

    def _barred(self, page: Page) -> Iterable[int]:
        account = page.account
        checks = (self._is_of_another_year, self._is_of_other_teams, self._is_of_a_namesake, self._lacks_the_result)
        if any(check(account) for check in checks):
            return range(len(account.facts))
        barred = list(self._untimely(account))
        if self._is_of_play and account.games and not self._question.is_long:
            ruled = {m.fact for m in self._situation.matches if m.entry == page.entry and m.is_answer}
            roles = Roles(self._question, account, self._vocabulary)
            miscast = self._of_the_wrong_side if self._question.gap == "who" else self._of_another_player
            barred += (index for index in miscast(account, roles) if index not in ruled)
        return barred

    def _is_of_another_year(self, account: Account) -> bool:
        """A story tells of its own year, the one before and the one after without naming them."""
        years = self._question.years
        return bool(years) and all(
            year not in account.terms and abs(int(year) - account.day.year) > 1 for year in years
        )

    def _is_of_other_teams(self, account: Account) -> bool:
        """A team's plays are not to be found in a story that has neither the team nor a player of it."""
        known = {*account.teams, *(person.team for person in account.people)}
        absent = [team not in known and f"@{team}" not in account.terms for team in self._question.teams]
        return self._is_of_play and not self._question.names and bool(absent) and all(absent)

    def _is_of_a_namesake(self, account: Account) -> bool:
        """高橋宏 is not 高橋遥人."""
        pairs = [(p, name) for name in self._question.names[:1] for p in account.people if p.surname == name.surname]
        return bool(pairs) and not any(is_same_name(plain_kanji(p.name), name.full_name) for p, name in pairs)

    def _lacks_the_result(self, account: Account) -> bool:
        """Another competition's game is not the team's. And a game that was read would have answered by now."""
        is_read = not self._question.gap and bool(account.games)
        return self._wants_outcome and (is_read or bool(account.setting))

    def _untimely(self, account: Account) -> Iterator[int]:
        """An old game is never passed off as today's, nor a coming one as a result."""
        question = self._question
        is_of_game = (self._is_of_play or self._is_of_result) and account.is_play
        is_other_day = is_of_game and question.day not in (None, account.day)
        is_of_past = self._wants_outcome or ("past" in question.cues and not question.concepts.isdisjoint(OUTCOMES))
        is_of_a_showing = bool(question.names and _HOW_WAS.search(question.text))
        for index, fact in enumerate(account.facts if is_other_day or is_of_past or is_of_a_showing else ()):
            is_to_come = is_of_past or (is_of_a_showing and (fact.day or date.min) > self._today)
            if (is_other_day and fact.day != question.day) or (is_to_come and fact.is_planned):
                yield index

    def _of_the_wrong_side(self, account: Account, roles: Roles) -> Iterator[int]:
        """Nobody hits a home run off a teammate, and whoever allowed the サヨナラ is named near it."""
        decisive = [term for term in self._question.concepts if self._vocabulary.is_a(term, "=decisive")]
        near = {account.facts[index].sentence + step for index in account.facts_with(decisive) for step in (-1, 0, 1)}
        for index, fact in enumerate(account.facts):
            others = [part for part in fact.parts if part.person not in roles.meant]
            is_wrong_side = others and not any(roles.is_eligible(part, fact) for part in others)
            if is_wrong_side or (decisive and fact.sentence not in near):
                yield index

    def _of_another_player(self, account: Account, roles: Roles) -> Iterator[int]:
        """A pitcher's 5安打 are not hits of his, and nor is what others did."""
        question, meant = self._question, [person for person in roles.meant if person is not None]
        asked = {self._vocabulary.role(f"={term[1:]}") for term in (*question.concepts, *question.counts[:1])} - {""}
        is_other_class = asked and all(account.people[person].role not in ("", *asked) for person in meant)
        for index, fact in enumerate(account.facts if meant else ()):
            is_anothers = any(part.did for part in fact.parts) and not any(map(fact.part_of, meant))
            if is_anothers or (is_other_class and "suffers" not in question.cues):
                yield index


def _days_of(account: Account, names: Sequence[Name], deeds: Set[str]) -> Iterator[date]:
    """The days on which a game report has one of these people do one of these things."""
    for fact in (account.facts[index] for index in account.facts_with(deeds) if account.is_play):
        doers = (account.people[part.person] for part in fact.parts if not deeds.isdisjoint(part.did))
        if fact.day and not fact.is_planned and any(is_named(doer, name) for doer in doers for name in names):
            yield fact.day
