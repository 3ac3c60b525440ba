"""Times as Japanese sites spell them. A time with no zone is Japan time."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

from knowledge.articles import JAPAN

_LONGEST = 64
_YEARS = range(1900, 2200)  # Outside these a date is a placeholder, such as 0001-01-01.
_WEEKDAY = re.compile(r"\([月火水木金土日][^)]*\)|[月火水木金土日]曜日?|配信|更新|公開")
_RFC_822 = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)? (\+\d{4}|GMT)")
# 01/02/2026 could be January or February, and dateparser would take 2026/13/01 for 13 January.
_DOUBTFUL = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d|\d{4}[/.年-](1[3-9]|[2-9]\d)")
_COMPACT = re.compile(r"^(20\d{6})(\d{4}|\d{6})$")
_REIWA = re.compile(r"令和(\d\d?)年")


def parse_time(text: str) -> datetime | None:
    """The moment that `text` names, in Japan time, or None unless it names one day beyond doubt."""
    text = " ".join(_WEEKDAY.sub(" ", unicodedata.normalize("NFKC", text)).split())
    text = _REIWA.sub(lambda era: f"{2018 + int(era[1])}年", _COMPACT.sub(r"\1T\2", text))
    if not text or len(text) > _LONGEST or _DOUBTFUL.match(text):
        return None
    moment = _standard(text) or _free_form(text)
    if moment is None or moment.year not in _YEARS:
        return None
    return moment.astimezone(JAPAN) if moment.tzinfo else moment.replace(tzinfo=JAPAN)


def _standard(text: str) -> datetime | None:
    """The two spellings that the feed standards ask for, without dateparser's cost."""
    with suppress(ValueError):
        return parsedate_to_datetime(text) if _RFC_822.fullmatch(text) else datetime.fromisoformat(text)
    return None


def _free_form(text: str) -> datetime | None:
    import dateparser  # Slow to import, and most feeds never need it.

    with suppress(ValueError, OverflowError):
        return dateparser.parse(
            text,
            languages=["en", "ja"],
            settings={
                "TIMEZONE": "Asia/Tokyo",
                "RETURN_AS_TIMEZONE_AWARE": True,
                "STRICT_PARSING": True,
                "PARSERS": ["timestamp", "absolute-time"],
            },
        )
    return None
