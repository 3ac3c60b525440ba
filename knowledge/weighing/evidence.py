"""Drawing up a shortlist of clauses, and putting all that speaks for and against each into numbers."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.gaps import kind_of_gap
from knowledge.matching.match import Match
from knowledge.matching.results import asks_result
from knowledge.matching.roles import is_about_play, is_named
from knowledge.weighing.bars import Bars
from knowledge.weighing.clues import Clue
from knowledge.weighing.marks import FILLER, marks_of
from knowledge.weighing.pages import Page
from knowledge.weighing.records import Evidence, Floats, Situation
from knowledge.weighing.spread import Spread
from knowledge.weighing.traces import Traces

_SHORTLIST = 32
_GAPS = ("", "who", "which", "where", "when", "why", "how", "manner", "what", "amount", "rival", "quote")
_CUES = (
    *("past", "upcoming", "latest", "this_season", "suffers", "rumour", "last", "first", "other_side"),
    *("someone_else", "personal", "everyday", "bare", "request", "seeks_assent", "carried", "news", "name_of"),
)
_IS_FRESH, _IS_IN_THREAD = 0, 1  # The first features of a story.
_IS_MATCHED, _IS_ANSWER = 0, 1  # And of the rules' verdict.


def gather(situation: Situation, clues: Sequence[Clue], spread: Spread, vocabulary: Vocabulary) -> Evidence | None:
    """None if no clause may be the answer."""
    traces, marks = Traces(clues, spread), marks_of(situation, spread, vocabulary)
    in_clause = traces.shares @ traces.strength
    in_sentence = (traces.shares @ spread.by_sentence(traces.strength))[spread.sentence]
    in_story = traces.shares @ spread.by_story(traces.strength)
    stories, ruled = _of_stories(situation, spread, in_story.tolist()), _ruled(situation, spread)
    rules = _of_rules(ruled, len(spread))
    promise = (
        0.3 * (in_clause + marks[FILLER] + (spread.place == 1) + rules[_IS_MATCHED])
        + (in_sentence + rules[_IS_ANSWER])
        + (1.5 * in_story + 0.7 * stories[:, _IS_FRESH] + stories[:, _IS_IN_THREAD])[spread.story]
    )
    eligible = np.flatnonzero(Bars(situation, vocabulary).passed(spread, traces, marks[FILLER]))
    if not len(chosen := eligible[np.argsort(-promise[eligible], kind="stable")[:_SHORTLIST]]):
        return None
    marks = np.vstack([marks, rules[:3]])
    features = (
        np.concatenate([page.traits for page in spread.pages])[chosen].T,
        np.vstack([marks, rules[3:], in_clause, in_sentence, promise - promise[chosen[0]]])[:, chosen],
        (by_sentence := spread.by_sentence(marks))[:, spread.sentence[chosen]],
        *spread.nearby(by_sentence, chosen, [-1]),
        np.vstack([spread.by_story(marks), stories.T])[:, spread.story[chosen]],
        np.repeat(np.array(_of_question(situation, vocabulary))[:, None], len(chosen), axis=1),
    )
    shortlist = [ruled.get(clause) or _unruled(clause, spread) for clause in chosen.tolist()]
    words = tuple(word for clue in clues if not clue.is_recalled for word in (clue.letters, *clue.kin_letters))
    for match in shortlist:
        match.words = words
    arrays = promise[chosen], traces.features(chosen), np.vstack(features, dtype=np.float32).T
    return Evidence(shortlist, *arrays, situation.question.text, situation.before.text)


def _ruled(situation: Situation, spread: Spread) -> dict[int, Match]:
    """Each clause's best match by the rules."""
    starts = {page.entry.key: start for page, start in zip(spread.pages, spread.starts, strict=True)}
    return {starts[key] + m.fact: m for m in reversed(situation.matches) if (key := m.entry.key) in starts}


def _unruled(clause: int, spread: Spread) -> Match:
    story = int(spread.story[clause])
    index = clause - spread.starts[story]
    return Match(spread.pages[story].entry, index, (index,), coverage=0.0)


def _of_rules(ruled: Mapping[int, Match], clauses: int) -> Floats:
    """[features, clauses]"""
    features = np.zeros((clauses, 9), np.float32)
    best = max((match.score for match in ruled.values() if match.is_answer), default=0.0)
    for clause, m in ruled.items():
        verdict = (True, m.is_answer, m.is_answer and m.score == best, m.is_answer * max(m.score - best, -1))
        features[clause] = (*verdict, m.coverage, m.score - m.coverage, m.is_exact, bool(m.missing), m.is_active)
    return features.T


def _of_stories(situation: Situation, spread: Spread, shares: Sequence[float]) -> Floats:
    """[stories, features]. `shares` are how much of the question each has."""
    rows = []
    for page, share in zip(spread.pages, shares, strict=True):
        later = [other for rival, other in zip(spread.pages, shares, strict=True) if rival.entry.day > page.entry.day]
        rivalry = (share, share - max(shares), max(later, default=0.0) - share, any(s >= share - 0.05 for s in later))
        rows.append((*_of_time(situation, page), *_of_subject(situation, page), *rivalry))
    return np.array(rows, np.float32)


def _of_time(situation: Situation, page: Page) -> tuple[float, ...]:
    question, entry, at = situation.question, page.entry, situation.scope.at
    age = (at - entry.published).total_seconds() / 86400
    off = (entry.day - question.day).days if question.day else 0
    return (
        *(1 / (1 + abs(age) / 3), entry.key in situation.thread, entry.key in situation.thread[:1]),
        *(min(math.log1p(abs(age)), 6) / 6, entry.day.year == at.year, str(entry.day.year) in question.years),
        *(question.day == entry.day, question.day == entry.day_published, off < 0, off > 0, min(abs(off), 7) / 7),
    )


def _of_subject(situation: Situation, page: Page) -> tuple[float, ...]:
    question, teams = situation.question, page.entry.teams
    namesakes = {name: [p for p in page.account.people if p.surname == name.surname] for name in question.names}
    return (
        bool(question.teams) and set(teams).issuperset(question.teams),
        bool(question.teams) and question.teams[:1] == teams[:1],
        bool(namesakes) and all(namesakes.values()),
        any(people and not any(is_named(person, name) for person in people) for name, people in namesakes.items()),
    )


def _of_question(situation: Situation, vocabulary: Vocabulary) -> tuple[float, ...]:
    question, gap = situation.question, kind_of_gap(situation.question)
    return (
        *(gap == other for other in _GAPS),
        *(cue in question.cues for cue in _CUES),
        *map(bool, (question.names, question.teams, question.day, question.counts, question.years)),
        *(question.is_long, question.is_of_domain, question.gap_stance == "underwent"),
        *(is_about_play(question, vocabulary), asks_result(question), bool(situation.thread)),
        any(match.is_answer for match in situation.matches),
        min(len(question.needs), 16) / 8,
        min(len(question.text), 60) / 30,
    )
