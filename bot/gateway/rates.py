"""Rate limits, as pure arithmetic on a passed-in time."""

from datetime import datetime
from enum import Enum, auto

BURST_SECONDS = 15.0  # So much of the allowance may be spent at once: five turns, at twenty a minute.
SWEEP_AT = 10_000


class Verdict(Enum):
    PASS = auto()
    WARN = auto()
    IGNORE = auto()


class RateLimit:
    """A leaky bucket for each key. One who keeps at it is warned once, until their bucket has drained."""

    def __init__(self, per_minute: int) -> None:
        self._interval = 60 / per_minute
        self._empty_at: dict[str, float] = {}
        self._warned: set[str] = set()

    def judge(self, key: str, now: datetime) -> Verdict:
        time = now.timestamp()
        if self._empty_at.get(key, 0) <= time:
            self._sweep(time)
            self._empty_at[key] = time
            self._warned.discard(key)
        if self._empty_at[key] + self._interval <= time + BURST_SECONDS + 1e-3:
            self._empty_at[key] += self._interval
            return Verdict.PASS
        if key in self._warned:
            return Verdict.IGNORE
        self._warned.add(key)
        return Verdict.WARN

    def _sweep(self, time: float) -> None:
        if len(self._empty_at) >= SWEEP_AT:
            self._empty_at = {key: empty_at for key, empty_at in self._empty_at.items() if empty_at > time}
            self._warned &= self._empty_at.keys()
