"""Replies on their way out. One stays in its stream until it has been shown, so a reader that dies loses none."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from redis import Redis

from workers.records import Result, Turn
from workers.store import keys, metrics
from workers.store.idle import record_told
from workers.store.script import TurnScript, as_json

START = "0"


@dataclass(frozen=True)
class Notice:
    """Word that a turn has ended. `position` is its place in the stream."""

    position: str
    turn_id: str
    channel: str


@dataclass(frozen=True)
class Parcel:
    """A reply to show. If it was `tried_before`, by a reader that then died, it may have been shown already."""

    turn: Turn
    result: Result
    tried_before: bool


class Outbox:
    def __init__(self, redis: Redis, reader: str) -> None:
        self._redis: Any = redis
        self._run = TurnScript(redis)
        self._key = keys.outbox(reader)

    def read(self, after: str, *, wait_seconds: float = 0) -> list[Notice]:
        streams = self._redis.xread({self._key: after}, count=500, block=int(wait_seconds * 1000) or None)
        return [
            Notice(position.decode(), fields[b"turn"].decode(), fields[b"channel"].decode())
            for _, entries in streams
            for position, fields in entries
        ]

    def open(self, notice: Notice) -> Parcel | None:
        """Return what to show, or None if the turn has been forgotten since."""
        if not (found := self._run("begin_sending", notice.turn_id)):
            return None
        turn, result, sends = found
        return Parcel(msgspec.json.decode(turn, type=Turn), msgspec.json.decode(result, type=Result), sends > 1)

    def delivered(self, notice: Notice, turn: Turn, shown: Result, *, message: str | None, now: datetime) -> None:
        """Record, in one step, what was shown and as which message."""
        pipeline = self._redis.pipeline()
        sent = {"id": turn.id, "channel": notice.channel, "result": as_json(shown), "message": message or ""}
        self._run("end_sending", sent, pipeline)
        if turn.place.server:
            record_told(pipeline, notice.channel, shown.reply.events, now)
        metrics.record(pipeline, shown.outcome, None if turn.task == "idle" else now - turn.received, now)
        pipeline.xdel(self._key, notice.position).execute()

    def discard(self, notice: Notice) -> None:
        """Drop a reply that cannot or should not be shown, with its turn."""
        pipeline = self._redis.pipeline()
        self._run("erase", [notice.turn_id], pipeline)
        pipeline.xdel(self._key, notice.position).execute()

    def depth(self) -> int:
        return int(self._redis.xlen(self._key))

    def close(self) -> None:
        self._redis.delete(self._key)
