"""What no weight of evidence may overrule. These are the answers that would cost a fan's trust."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from knowledge.domain.spelling import plain_kanji
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.results import asks_result
from knowledge.matching.roles import Roles, is_about_play
from knowledge.questions.records import OUTCOMES, Question
from knowledge.reading.records import Account, is_same_name
from knowledge.weighing.clues import Clue
from knowledge.weighing.marks import FILLER
from knowledge.weighing.pages import Page
from knowledge.weighing.records import Floats, Situation
from knowledge.weighing.spread import Spread
from knowledge.weighing.traces import Traces

_RESULTS = ("=outcome", "=called_off")
_HINTED = 0.4  # The strength of a clue of which a story has a kindred word, or nearly all the letters.


def allowed(
    situation: Situation, spread: Spread, traces: Traces, marks: Floats, vocabulary: Vocabulary
) -> NDArray[np.bool_]:
    """[clauses]: whether each may be the answer at all."""
    question = situation.question
    least = np.array([_least_strength(clue, situation, vocabulary) for clue in traces.clues])[:, None]
    has_essentials = (spread.by_story(traces.strength) >= least).sum(axis=0) == len(least)
    clauses: NDArray[np.bool_] = (has_essentials & _bears_on(situation, spread, traces))[spread.story]
    clauses[spread.where(lambda page: _barred(page, situation, vocabulary))] = False
    if _wants_outcome(question):
        told = np.maximum(spread.marked(spread.with_terms(_RESULTS))[0], marks[FILLER])
        clauses &= spread.by_sentence(told)[spread.sentence] > 0
    if question.gap == "amount" and question.counts:
        clauses &= (marks[FILLER] > 0) | [any(map(str.isnumeric, text)) for text in spread.texts]
    return clauses


def _bears_on(situation: Situation, spread: Spread, traces: Traces) -> NDArray[np.bool_]:
    """[stories]: whether each is the thread's, or has some of the question. 高さ is not about 高寺."""
    firm = [row for row, clue in enumerate(traces.clues) if clue.kind != "cue" and not clue.is_recalled]
    has_any = spread.by_story(traces.strength[firm]).max(axis=0, initial=0 if firm else 1) >= _HINTED
    found: NDArray[np.bool_] = has_any | [page.entry.key in situation.thread for page in spread.pages]
    return found


def _least_strength(clue: Clue, situation: Situation, vocabulary: Vocabulary) -> float:
    """How plainly a story must have a clue.

    One that never names the player says nothing of him, and one with no word of a 抹消 cannot confirm it.
    """
    question, term = situation.question, clue.terms[0]
    if clue.is_recalled or question.is_long:
        return 0.0
    if clue.kind == "person":
        return _HINTED * (len(question.names) == 1 and situation.scope.person(term) is not None)
    is_point = question.point is not None and question.point.terms == clue.terms
    return _HINTED * (is_point and not question.gap and vocabulary.is_a(term, "=news"))


def _wants_outcome(question: Question) -> bool:
    """阪神勝った？ and 何対何？ do. どうだった？ may be answered by any news."""
    is_closed = question.gap in ("", "amount") and bool(question.concepts or question.counts)
    return is_closed and bool(question.teams) and asks_result(question)


def _barred(page: Page, situation: Situation, vocabulary: Vocabulary) -> Iterable[int]:
    question, account = situation.question, page.account
    if (
        not _is_of_the_year(account, question)
        or _has_no_result(account, question)
        or _is_of_namesake(account, question)
    ):
        return range(len(account.facts))
    is_of_play = is_about_play(question, vocabulary) or any(
        vocabulary.is_a(f"={term[1:]}", "=play") for term in question.counts[:1]
    )
    barred = list(_untimely(account, question, is_of_play=is_of_play))
    if is_of_play and account.games and not question.is_long:
        matched = {match.fact for match in situation.matches if match.entry == page.entry and match.is_answer}
        barred += (index for index in _in_the_wrong_role(account, question, vocabulary) if index not in matched)
    return barred


def _untimely(account: Account, question: Question, *, is_of_play: bool) -> Iterator[int]:
    """An old game is never passed off as today's, nor a coming one as a result."""
    is_of_game = is_of_play or (bool(question.teams) and asks_result(question))
    is_other_day = is_of_game and account.is_play and question.day not in (None, account.day)
    is_of_past = _wants_outcome(question) or ("past" in question.cues and not question.concepts.isdisjoint(OUTCOMES))
    for index, fact in enumerate(account.facts if is_other_day or is_of_past else ()):
        if (is_other_day and fact.day != question.day) or (is_of_past and fact.is_planned):
            yield index


def _in_the_wrong_role(account: Account, question: Question, vocabulary: Vocabulary) -> Iterator[int]:
    """Nobody hits a home run off a teammate, and a pitcher's 5安打 are not hits of his."""
    roles, facts = Roles(question, account, vocabulary), account.facts
    if question.gap == "who":
        decisive = [term for term in question.concepts if vocabulary.is_a(term, "=decisive")]
        near = {facts[index].sentence + step for index in account.facts_with(decisive) for step in (-1, 0, 1)}
        for index, fact in enumerate(facts):
            others = [part for part in fact.parts if part.person not in roles.meant]
            is_wrong_side = others and not any(roles.is_eligible(part, fact) for part in others)
            if is_wrong_side or (decisive and fact.sentence not in near):
                yield index
    elif meant := [person for person in roles.meant if person is not None]:
        asked = {vocabulary.role(f"={term[1:]}") for term in (*question.concepts, *question.counts[:1])} - {""}
        is_other_class = "suffers" not in question.cues and all(
            asked and account.people[person].role not in ("", *asked) for person in meant
        )
        for index, fact in enumerate(facts):
            is_anothers = any(part.did for part in fact.parts) and not any(map(fact.part_of, meant))
            if is_other_class or is_anothers:
                yield index


def _is_of_namesake(account: Account, question: Question) -> bool:
    """高橋宏 is not 高橋遥人."""
    for name in question.names[:1]:
        namesakes = [person for person in account.people if person.surname == name.surname]
        return bool(namesakes) and not any(
            is_same_name(plain_kanji(person.name), name.full_name) for person in namesakes
        )
    return False


def _is_of_the_year(account: Account, question: Question) -> bool:
    """A story tells of its own year, the one before and the one after without naming them."""
    years = question.years
    return not years or any(year in account.terms or abs(int(year) - account.day.year) <= 1 for year in years)


def _has_no_result(account: Account, question: Question) -> bool:
    """Another competition's game is not the team's. And a game that was read would have answered by now."""
    if not _wants_outcome(question):
        return False
    return bool(account.setting) or (not question.gap and any(question.teams[0] in g.teams for g in account.games))
