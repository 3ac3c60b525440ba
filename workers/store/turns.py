"""The queue of turns: the gateway puts them in, and workers take all that are waiting as one batch."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from redis import Redis

from workers.records import DEADLINE, Entry, Result, Turn
from workers.store import keys
from workers.store.script import TurnScript, as_json

CLAIM_SECONDS = 5.0  # Far longer than a batch takes. A claim that lapses under a live worker only wastes work.


class Claim(msgspec.Struct, frozen=True):
    """A turn that one worker holds, how often a worker has held it, and what its channel said before."""

    turn: Turn
    tries: int
    entries: list[Entry]


class TurnQueue:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._run = TurnScript(redis)

    def accept(self, turn: Turn, *, limit: int) -> bool:
        """Write a turn to its channel's history and queue it, once. Return False if the queue is full."""
        return bool(self._run("accept", _describe(turn) | {"limit": limit, "spoken": bool(turn.audio_url)}))

    def get(self, turn_id: str) -> Turn | None:
        """Return a turn that is still waiting."""
        encoded, result = self._redis.hmget(keys.turn(turn_id), ["turn", "result"])
        return msgspec.json.decode(encoded, type=Turn) if encoded and not result else None

    def heard(self, turn: Turn) -> None:
        """Give a spoken turn its words, which makes it ready for a turn worker."""
        self._run("heard", _describe(turn))

    def volunteer(self, turn: Turn, result: Result) -> None:
        """Send something that nobody asked for."""
        self._run("volunteer", _describe(turn) | {"result": as_json(result)})

    def has_work(self) -> bool:
        """Whether a worker would find a turn, counting those whose worker has gone silent."""
        return bool(self._run("has_work"))

    def claim(self, most: int, *, seconds: float = CLAIM_SECONDS) -> list[Claim]:
        """Take the next turn of up to `most` channels."""
        return msgspec.json.decode(self._run("claim", {"most": most, "seconds": seconds}), type=list[Claim])

    def put_back(self, ids: Sequence[str], *, behind: datetime) -> None:
        """Return claimed turns, to be taken after those received before `behind`."""
        if ids:
            self._run("put_back", {"ids": ids, "rank": behind.timestamp()})

    def finish(self, results: Mapping[str, Result]) -> None:
        """End turns and put them in the outbox. A turn's first result is the one that counts."""
        if results:
            self._run("finish", [(turn_id, as_json(result)) for turn_id, result in results.items()])

    def expire(self, now: datetime) -> None:
        """Apologise for the turns that no worker answered in time, oldest first."""
        overdue = self._redis.zrangebyscore(keys.WAITING, "-inf", (now - DEADLINE).timestamp())
        self.finish({turn_id.decode(): Result.apology("late") for turn_id in overdue})

    def backlog(self, now: datetime) -> tuple[int, float]:
        """Return how many turns are waiting, and the age of the oldest in seconds."""
        pipeline = self._redis.pipeline().zcard(keys.WAITING)
        count, oldest = pipeline.zrange(keys.WAITING, 0, 0, withscores=True).execute()
        return count, max(now.timestamp() - oldest[0][1], 0.0) if oldest else 0.0


def _describe(turn: Turn) -> dict[str, object]:
    return {
        "id": turn.id,
        "turn": as_json(turn),
        "user": turn.utterance.user,
        "channel": turn.place.channel,
        "parent": turn.place.parent or "",
        "server": turn.place.server or "",
        "reader": turn.reader,
        "now": turn.received.timestamp(),
    }
