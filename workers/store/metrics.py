"""Counts of outcomes and latencies, by the minute and in all. They hold no text and no ids."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from redis import Redis
from redis.client import Pipeline

from workers.store import keys

LATENCY_BOUNDS = (0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1, 2, 5, 10, 30, math.inf)
MINUTES_KEPT = 60


@dataclass(frozen=True)
class Tally:
    """Delivered turns by outcome, and by the first of `LATENCY_BOUNDS` that their latency is within."""

    outcomes: Counter[str]
    latencies: Counter[float]
    seconds: float

    @classmethod
    def of(cls, hashes: Iterable[Mapping[bytes, bytes]]) -> "Tally":
        outcomes, latencies, seconds = Counter[str](), Counter[float](), 0.0
        for field, value in (pair for fields in hashes for pair in fields.items()):
            match field.decode().split(":"):
                case ["outcome", outcome]:
                    outcomes[outcome] += int(value)
                case ["within", bound]:
                    latencies[float(bound)] += int(value)
                case _:
                    seconds += float(value)
        return cls(outcomes, latencies, seconds)

    def percentile(self, share: float) -> float | None:
        """Return the latency in seconds that `share` of turns are within, interpolated inside its bucket."""
        wanted, lower = share * self.latencies.total(), 0.0
        for bound in LATENCY_BOUNDS:
            count = self.latencies[bound]
            if count and wanted <= count:
                return lower if bound == math.inf else lower + (bound - lower) * wanted / count
            wanted, lower = wanted - count, bound
        return None


def record(pipeline: Pipeline, outcome: str, latency: timedelta | None, now: datetime) -> None:
    this_minute = keys.minute(_minute(now))
    for key in (this_minute, keys.TOTALS):
        pipeline.hincrby(key, f"outcome:{outcome}")
        if latency is not None:
            seconds = max(latency.total_seconds(), 0)
            pipeline.hincrby(key, f"within:{next(bound for bound in LATENCY_BOUNDS if seconds <= bound)}")
            pipeline.hincrbyfloat(key, "seconds", seconds)
    pipeline.expire(this_minute, (MINUTES_KEPT + 1) * 60)


def last_hour(redis: Redis, now: datetime) -> tuple[list[Tally], Tally]:
    """Return each minute of the last hour, oldest first, and that hour as a whole."""
    pipeline = redis.pipeline(transaction=False)
    for number in range(_minute(now) - MINUTES_KEPT + 1, _minute(now) + 1):
        pipeline.hgetall(keys.minute(number))
    minutes = pipeline.execute()
    return [Tally.of([fields]) for fields in minutes], Tally.of(minutes)


def totals(redis: Any) -> Tally:
    return Tally.of([redis.hgetall(keys.TOTALS)])


def _minute(time: datetime) -> int:
    return int(time.timestamp() // 60)
