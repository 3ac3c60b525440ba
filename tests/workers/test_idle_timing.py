from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.fakes import NOW
from workers.idle import IdleState, Wait, reason_to_wait
from workers.records import ChannelSettings
from workers.store.idle import IdleTimers

ON = ChannelSettings(idle=True)
NOON = NOW.replace(hour=12)
LONG_QUIET = IdleState("s", NOON - timedelta(days=3))


def minutes(count):
    return timedelta(minutes=count)


def test_a_post_needs_ten_silent_minutes():
    state = IdleState("s", NOON)
    assert reason_to_wait(ON, state, NOON + minutes(9)) == Wait(NOON + minutes(10), "active")
    assert reason_to_wait(ON, state, NOON + minutes(10)) is None


@pytest.mark.parametrize(("unanswered", "wait"), [(1, 20), (2, 40), (3, 80), (10_000, 720)])
def test_each_unanswered_post_doubles_the_wait(unanswered, wait):
    state = replace(LONG_QUIET, posted_at=NOON, unanswered=unanswered)
    assert reason_to_wait(ON, state, NOON) == Wait(NOON + minutes(wait), "unanswered")


@pytest.mark.parametrize(
    ("start", "end", "hour", "hours_left"),
    [(0, 8, 0, 8), (0, 8, 7, 1), (0, 8, 8, None), (0, 8, 23, None), (22, 6, 23, 7), (22, 6, 5, 1), (3, 3, 3, None)],
)
def test_quiet_hours_may_span_midnight_or_be_empty(start, end, hour, hours_left):
    now = NOON.replace(hour=hour)
    expected = hours_left and Wait(now + timedelta(hours=hours_left), "quiet_hours")
    assert reason_to_wait(replace(ON, quiet_from=start, quiet_until=end), LONG_QUIET, now) == expected


def test_the_daily_cap_lifts_on_the_next_day_in_japan():
    state = replace(LONG_QUIET, posted_at=NOON, posts_that_day=6)
    assert reason_to_wait(ON, state, NOW) == Wait(NOON + timedelta(hours=12), "daily_cap")
    assert reason_to_wait(ON, state, NOON + timedelta(hours=20)) is None


def test_a_due_channel_goes_to_one_worker_only(redis):
    timers = IdleTimers(redis)
    timers.restart("s", "due", minutes=10, now=NOON)
    timers.restart("s", "later", minutes=60, now=NOON)
    assert not timers.any_due(NOON + minutes(9))
    assert [timers.take_due(NOON + minutes(10), 10) for _ in range(2)] == [["due"], []]


def test_a_post_is_counted_once_and_never_revives_a_deleted_channel(redis):
    timers = IdleTimers(redis)
    timers.restart("s", "c", minutes=10, now=NOON)
    timers.posted("c", NOW)
    timers.posted("c", NOW)
    assert timers.state("c") == IdleState("s", NOON, posted_at=NOW, posts_that_day=1, unanswered=1)
    timers.forget("c")
    timers.posted("c", NOW)
    timers.explain("c", "why")
    assert timers.state("c") is None
