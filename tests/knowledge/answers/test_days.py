from datetime import date

import pytest

from knowledge.language.days import day_in_question
from knowledge.language.vocabulary import Vocabulary
from tests.news import at, reader


@pytest.mark.parametrize(
    ("time", "text", "day"),
    [
        ("07-05 23:00", "今日の試合", date(2026, 7, 5)),
        ("07-06 00:30", "きょうの試合", date(2026, 7, 5)),
        ("07-06 00:30", "昨日の試合", date(2026, 7, 5)),
        ("07-06 05:00", "今日の試合", date(2026, 7, 6)),
        ("07-05 23:00", "一昨日の試合", date(2026, 7, 3)),
        ("07-05 23:00", "3日前の試合", date(2026, 7, 2)),
        ("07-05 23:00", "火曜の試合", date(2026, 6, 30)),
        ("07-05 23:00", "火曜は誰が投げるの?", date(2026, 7, 7)),
        ("07-05 23:00", "2日で何本打った?", None),
        ("07-05 23:00", "先週の日曜日", date(2026, 6, 28)),
        ("07-05 23:00", "30日の試合", date(2026, 6, 30)),
        ("07-05 23:00", "7/2の試合", date(2026, 7, 2)),
        ("01-02 12:00", "12月30日の件", date(2025, 12, 30)),
        ("07-05 23:00", "2月30日の試合", None),
        ("07-05 23:00", "楽天4-1日本ハム", None),
    ],
)
def test_a_fans_day_is_japans_and_turns_in_the_early_morning(time, text, day):
    named = day_in_question(text, at(time), Vocabulary(reader().analyser.pack))
    assert (named and named.day) == day
