"""Which of Gaiya's processes are alive, and which of them may do work that only one should."""

import os
import socket
from datetime import datetime, timedelta
from typing import Any

import msgspec
from redis import Redis

from workers.store import keys

GATEWAY = "bot"
# How long each role may go without a sign of life before it counts as hung. A worker gives none during a job.
PATIENCE = {
    GATEWAY: timedelta(seconds=20),
    "turns": timedelta(seconds=20),
    "voice": timedelta(seconds=90),
    "feeds": timedelta(minutes=11),
}

_HOLD = """
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
if ARGV[2] == '0' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
return 1
"""


class Part(msgspec.Struct, frozen=True):
    """A process's last sign of life. `detail` is a worker's device, or the state of the gateway."""

    role: str
    host: str
    pid: int
    detail: str
    beat: datetime

    def is_alive(self, now: datetime) -> bool:
        return now - self.beat < PATIENCE[self.role]


class Presence:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._hold = redis.register_script(_HOLD)
        self._host, self._pid = socket.gethostname(), os.getpid()
        self._holder = os.urandom(8).hex()

    def beat(self, role: str, detail: str, now: datetime) -> None:
        part = Part(role, self._host, self._pid, detail, now)
        self._redis.hset(keys.PARTS, f"{self._host}:{self._pid}", msgspec.json.encode(part))

    def leave(self, pid: int | None = None) -> None:
        """Strike this process off the list, or another on this host that is known to be dead."""
        self._redis.hdel(keys.PARTS, f"{self._host}:{pid or self._pid}")

    def parts(self) -> list[Part]:
        parts = (msgspec.json.decode(text, type=Part) for text in self._redis.hvals(keys.PARTS))
        return sorted(parts, key=lambda part: (part.role, part.host, part.pid))

    def local_parts(self) -> list[Part]:
        return [part for part in self.parts() if part.host == self._host]

    def has(self, role: str, now: datetime) -> bool:
        return any(part.role == role and part.is_alive(now) for part in self.parts())

    def prune(self, now: datetime) -> None:
        """Drop the processes that have been silent for long enough for an operator to have noticed."""
        for part in self.parts():
            if not part.is_alive(now - timedelta(minutes=10)):
                self._redis.hdel(keys.PARTS, f"{part.host}:{part.pid}")

    def hold(self, name: str, period: timedelta) -> bool:
        """Take or renew a lease, unless another process has it."""
        return bool(self._hold([keys.lease(name)], [self._holder, period // timedelta(milliseconds=1)]))

    def release(self, name: str) -> None:
        self.hold(name, timedelta(0))

    def first_in(self, name: str, period: timedelta) -> bool:
        """Return True to one caller in each period."""
        return bool(self._redis.set(keys.lease(name), self._holder, nx=True, px=period))
