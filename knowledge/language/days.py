"""Days in Japan, as reports and fans name them."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from knowledge.articles import JAPAN
from knowledge.language.vocabulary import Vocabulary

DAY_TURNS_AT = timedelta(hours=5)  # Until then, 今日 is still the evening that has just ended.
_WEEKDAYS = "月火水木金土日"
_DATE = re.compile(
    r"(?<![\d/第中\-―−–—‐])(?<!こ[のこ])(?:(?P<year>(?:19|20)\d\d)[年/])?"
    r"(?:(?:(?P<month>\d\d?)月)?(?P<day>\d\d?)日|(?P<m>\d\d?)/(?P<d>\d\d?)(?![\d/]))"
)
_DAYS_AGO = re.compile(r"(?<![\dの])(\d{1,3})日前")  # Not 登板の2日前.
_WEEKDAY = re.compile(f"(先週|今週|来週)?の?([{_WEEKDAYS}])曜日?")
_ANY_DAY = re.compile("[\\d前明後]日|前夜|あす|あした")
_SPANS = ("間", "目", "連続", "ぶり", "続け")  # After a number of days that is no date.
_WITHIN = re.compile(r"(?<![月\d])[1-3]日で(?!す|し|[はも])")  # 1日で2発
_NOT_YET = re.compile("(?:[るす](?:の|ん|ん[やだ]|の?か[な]?)?|予定は?|予告先発は?)[?。 ]*$")
_DAY_BEFORE = re.compile("前日|前夜")
_OF_A_PLAN, _IN_A_REPORT, _IN_A_QUESTION = 0.5, 1.2, 6.0  # How many days back are as near as one day ahead.


class NamedDay(NamedTuple):
    start: int
    end: int
    day: date


def calendar_day(at: datetime) -> date:
    return at.astimezone(JAPAN).date()


def fans_day(at: datetime) -> date:
    """The day that 今日 means."""
    return calendar_day(at - DAY_TURNS_AT)


def days_in_report(text: str, today: date, vocabulary: Vocabulary, *, is_planned: bool = False) -> list[NamedDay]:
    """The days on which a sentence says that something happened, or will."""
    if not _ANY_DAY.search(text):
        return []
    named = [
        day
        for day in _dates(text, today, _OF_A_PLAN if is_planned else _IN_A_REPORT)
        if "/" not in text[day.start : day.end]
    ]
    named += [NamedDay(*found.span(), today - timedelta(1)) for found in _DAY_BEFORE.finditer(text)]
    named += _days_ago(text, today)
    named += [day for day in _relative_days(text, today, today, vocabulary) if day.day > today]
    stated = (day for day in named if not text.startswith(vocabulary.cues["not_the_day"], day.end))
    return sorted(day for day in stated if day.day > today or not text.startswith(("から", "まで"), day.end))


def day_in_question(text: str, at: datetime, vocabulary: Vocabulary) -> NamedDay | None:
    today, calendar = fans_day(at), calendar_day(at)
    weekdays = (NamedDay(*found.span(), _weekday(found, today)) for found in _WEEKDAY.finditer(text))
    named = [
        *_days_ago(text, calendar),
        *_dates(text, calendar, _IN_A_QUESTION),
        *_relative_days(text, today, calendar, vocabulary),
        *weekdays,
    ]
    named = [day for day in named if not text.startswith(_SPANS, day.end)]
    return min(named, key=lambda day: (day.start, -day.end), default=None)


def _days_ago(text: str, today: date) -> list[NamedDay]:
    return [NamedDay(*found.span(), today - timedelta(int(found[1]))) for found in _DAYS_AGO.finditer(text)]


def _relative_days(text: str, today: date, calendar: date, vocabulary: Vocabulary) -> Iterator[NamedDay]:
    """In the small hours, 今日 and 昨日 both mean last evening, and 明日 the day that has begun."""
    for word, offset in vocabulary.days.items():
        if (start := text.find(word)) >= 0:
            yield NamedDay(start, start + len(word), (calendar if offset < 0 else today) + timedelta(offset))


def _weekday(found: re.Match[str], today: date) -> date:
    wanted = _WEEKDAYS.index(found[2])
    if found[1]:
        weeks = ("先週", "今週", "来週").index(found[1]) - 1
        return today + timedelta(7 * weeks + wanted - today.weekday())
    if _NOT_YET.search(found.string):  # 日曜は誰が投げるの？
        return today + timedelta((wanted - today.weekday()) % 7)
    return today - timedelta((today.weekday() - wanted) % 7)


def _dates(text: str, today: date, reluctance: float) -> Iterator[NamedDay]:
    """A date with no year or month is the nearest such day."""
    for found in _DATE.finditer(text):
        month, day = found["month"] or found["m"], int(found["day"] or found["d"])
        if month:
            years = [int(found["year"])] if found["year"] else [today.year - 1, today.year, today.year + 1]
            months = [(year, int(month)) for year in years]
        else:
            months = [(n // 12, n % 12 + 1) for n in (12 * today.year + today.month - back for back in (2, 1, 0))]
        days = [valid for year, number in months if (valid := _valid(year, number, day))]
        if days and not _WITHIN.match(text, found.start()):
            yield NamedDay(*found.span(), min(days, key=lambda d: max((today - d).days, (d - today).days * reluctance)))


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
