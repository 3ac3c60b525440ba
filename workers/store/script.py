"""Runs the steps of `turns.lua`."""

import json
from datetime import timedelta
from pathlib import Path
from typing import Any

import msgspec
from redis import Redis
from redis.client import Pipeline

from workers.store import keys

KEEP = timedelta(hours=24)
KEEP_TURNS = 50

_CONSTANTS = {
    "WAITING": keys.WAITING,
    "TICKETS": keys.TICKETS,
    "LOAD": keys.LOAD,
    "READY": keys.READY,
    "HELD": keys.HELD,
    "TURN": keys.turn(""),
    "PENDING": keys.pending(""),
    "HISTORY": keys.history(""),
    "USER_TURNS": keys.user_turns(""),
    "SERVER_HISTORIES": keys.server_histories(""),
    "SENT": keys.sent(""),
    "OUTBOX": keys.outbox(""),
    "KEEP_SECONDS": int(KEEP.total_seconds()),
    "KEEP_TURNS": KEEP_TURNS,
    "SERVER_SHARE": 0.25,  # Of the whole queue, the most that one server may fill.
    "FAIR_SECONDS": 0.05,
}


class TurnScript:
    """Calls one step with one JSON argument."""

    def __init__(self, redis: Redis) -> None:
        header = "".join(f"local {name} = {json.dumps(value)}; " for name, value in _CONSTANTS.items())
        self._script = redis.register_script(header + Path(__file__).with_name("turns.lua").read_text("utf-8"))

    def __call__(self, step: str, argument: object = None, pipeline: Pipeline | None = None) -> Any:
        return self._script(args=[step, msgspec.json.encode(argument)], client=pipeline)


def as_json(record: msgspec.Struct) -> str:
    """Records pass through Lua as opaque text."""
    return msgspec.json.encode(record).decode()
