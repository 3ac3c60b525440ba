"""Giving each clause its day. The article's day is not always the game's, nor a clause's the article's."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from operator import attrgetter

from knowledge.articles import JAPAN
from knowledge.language.days import NamedDay, days_in_report
from knowledge.language.vocabulary import Vocabulary
from knowledge.reading.clauses import Clause

_NO_GAME_ENDS_BEFORE = time(11)
_LONGEST_DELAY = timedelta(10)  # An older date in the lead is history, not the day of the news.
_EARLIER_SEASON = re.compile(r"(?:((?:19|20)\d\d)年|昨[季年]|去年|当時)(?![^、。]{0,16}(?:以来|ぶり|に続))")
_ABROAD = re.compile(r"現地(?:時間)?の?$")
_ABROAD_AFTER = ("(現地", "(UTC-", "(日本時間")
_LOOKING_BACK = re.compile(r"の[^、。はがで]{1,14}(?:以来|に続[くいき])")
_OF_A_GAME = re.compile(r"の[^、。はがでにを]{0,10}(?:戦|試合)")


def article_day(clauses: Sequence[Clause], published: datetime, vocabulary: Vocabulary, *, is_play: bool) -> date:
    """The day that the headline or lead names, or else that of publication, which may be the morning after."""
    local = published.astimezone(JAPAN)
    for _, sentence in groupby((clause for clause in clauses if clause.number <= 2), key=attrgetter("number")):
        named = [
            named.day
            for clause in sentence
            for named in _days(clause, local.date(), vocabulary)
            if _is_own_date(clause, named)
        ]
        # An earlier day in the same sentence is the run-up: 9日に予定された試合が11日に行われた.
        if recent := [day for day in named if timedelta(0) <= local.date() - day <= _LONGEST_DELAY]:
            return max(recent)
    # Midnight exactly is a date with no time.
    return local.date() - timedelta(is_play and time(0) < local.time() < _NO_GAME_ENDS_BEFORE)


def date_clauses(clauses: Sequence[Clause], day: date, vocabulary: Vocabulary) -> None:
    """A day that a clause names holds to the end of its sentence. A preview's day holds for all that is to come."""
    current: date | None = day
    coming: date | None = None
    for index, clause in enumerate(clauses):
        if index and clause.number != clauses[index - 1].number:
            current = coming if coming and _is_yet_to_come(clause) else day
        season = _EARLIER_SEASON.search(clause.text)
        if season and clause.number > 1 and int(season[1] or 0) < day.year:
            current, clause.is_dated = None, True
        for named in _days(clause, day, vocabulary):
            if named.day < day and (end := _aside_end(clause, named)):
                clause.set_marks([mark for mark in clause.marks if not named.start <= mark.start < end])
            elif current is not None and not clause.is_dated:
                current, clause.is_dated = named.day, True
        clause.day = current
        coming = current if current and current > day and clause.number <= 1 else coming


def _is_yet_to_come(clause: Clause) -> bool:
    words = [word for word in clause.sentence.words if word.pos != "補助記号"]
    if all(word.pos != "助詞" for word in words):  # A line of a table.
        return True
    return words[-1].pos == "動詞" and words[-1].form.startswith("終止") and words[-1].base != "いる"


def _days(clause: Clause, today: date, vocabulary: Vocabulary) -> list[NamedDay]:
    text = clause.sentence.text
    named = [
        d._replace(start=d.start + clause.start, end=d.end + clause.start)
        for d in days_in_report(clause.text, today, vocabulary, is_planned=clause.is_planned)
    ]
    return [
        d
        for d in named
        if not _ABROAD.search(text, max(0, d.start - 6), d.start) and not text.startswith(_ABROAD_AFTER, d.end)
    ]


def _is_own_date(clause: Clause, named: NamedDay) -> bool:
    """Not 2日前の神宮, 28日の試合以来, a headline's 12日の死球, or 31日に白星を挙げた才木 after the lead."""
    text = clause.sentence.text
    is_date = text[named.start].isdigit() and text[named.end - 1] != "前"
    is_aside = clause.number != 1 and _aside_end(clause, named) > 0
    return is_date and not is_aside and not _LOOKING_BACK.match(text, named.end)


def _aside_end(clause: Clause, named: NamedDay) -> int:
    """The end of a remark about another day, in a clause about this one: 前日に打たれた田中が無失点."""
    text = clause.sentence.text
    if back := _LOOKING_BACK.match(text, named.end):
        return back.end()
    if _OF_A_GAME.match(text, named.end):
        return 0
    for word in (word for word in clause.words if word.start >= named.end):
        is_attribute = text[named.end] == "の" and word.pos == "助詞" and word.surface != "の"
        if is_attribute or word.form.startswith("連体") or (word.surface == "の" and not text[named.start].isdigit()):
            return word.end
        if word.surface in ("は", "、"):
            break
    return 0
