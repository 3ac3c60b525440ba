"""Whether a quiet channel may be offered news now: a pure decision."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

import msgspec

from knowledge.articles import JAPAN
from workers.records import ChannelSettings

LONGEST_WAIT = timedelta(hours=12)


class IdleState(msgspec.Struct, frozen=True):
    """What the decision needs to know about a channel's past."""

    server: str
    active_at: datetime
    posted_at: datetime | None = None
    posts_that_day: int = 0  # On the day of `posted_at`, in Japan.
    unanswered: int = 0  # Posts since a person last spoke.
    why: str = ""  # What the last look at the news found.
    why_ja: str = ""

    def posts_on(self, now: datetime) -> int:
        return self.posts_that_day if self.posted_at and _midnight(self.posted_at) == _midnight(now) else 0


@dataclass(frozen=True)
class Wait:
    until: datetime
    why: str


def reason_to_wait(settings: ChannelSettings, state: IdleState, now: datetime) -> Wait | None:
    """Return why no post may be made yet, or None if one may."""
    # Each post that nobody responds to doubles the wait: silence is an answer too.
    silence = timedelta(minutes=settings.idle_minutes)
    silence = max(silence, min(silence * 2 ** min(state.unanswered, 16), LONGEST_WAIT))
    last_word = max(state.active_at, state.posted_at or state.active_at)
    if now < last_word + silence:
        return Wait(last_word + silence, "unanswered" if state.unanswered else "active")
    if end := _end_of_quiet_hours(settings, now):
        return Wait(end, "quiet_hours")
    if state.posts_on(now) >= settings.daily_cap:
        return Wait(_midnight(now) + timedelta(days=1), "daily_cap")
    return None


def _end_of_quiet_hours(settings: ChannelSettings, now: datetime) -> datetime | None:
    hour = now.astimezone(JAPAN).hour
    hours_in, length = (hour - settings.quiet_from) % 24, (settings.quiet_until - settings.quiet_from) % 24
    return _midnight(now) + timedelta(hours=hour + length - hours_in) if hours_in < length else None


def _midnight(moment: datetime) -> datetime:
    return datetime.combine(moment.astimezone(JAPAN).date(), time(), JAPAN)
