"""Keeps Gaiya's parts running on one machine: restarts the dead, kills the hung, and leaves none behind."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from redis import Redis, RedisError

from knowledge.errors import GaiyaError
from workers.store.presence import PATIENCE, Presence
from workers.store.server import Server

log = logging.getLogger(__name__)

HOPELESS = 78  # EX_CONFIG: the exit status of a part that has said why it cannot run, and would only say so again.
UNAVAILABLE = 75  # EX_TEMPFAIL: it has said what it could not reach.
PARENT_VARIABLE = "GAIYA_SUPERVISOR_PID"
FIRST_WAIT_SECONDS = 0.25
STOP_SECONDS = 5.0


@dataclass
class Child:
    """A command to keep running. Gaiya carries on without one that is not `essential`."""

    name: str
    command: Sequence[str]
    essential: bool = True
    longest_wait: float = 10.0  # A run that lasts this long also resets the wait.
    process: subprocess.Popen[bytes] | None = None
    started: float = 0.0
    wait: float = 0.0
    next_start: float = 0.0
    has_lived: bool = False
    beat: datetime | None = None
    beat_seen: float = field(default_factory=time.monotonic)


class GaveUpError(Exception):
    """An essential part cannot run. It has already said why, so nothing more should be printed."""


def gaiya_command(*arguments: str) -> list[str]:
    # -P keeps the working folder off the path, where a folder called `models` or `bot` would shadow ours.
    return [sys.executable, "-P", "-m", "bot", *arguments]


class Supervisor:
    def __init__(self, redis: Redis, environment: Mapping[str, str], server: Server | None = None) -> None:
        self.children: list[Child] = []
        self._server, self._presence = server, Presence(redis)
        self._environment = {**os.environ, **environment, PARENT_VARIABLE: str(os.getpid())}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        running = [child.process for child in self.children if child.process]
        for process in running:
            process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for process in running:
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            self._strike_off(process.pid)

    def tend(self) -> None:
        """Make one round. Call it a few times a second."""
        self._revive_server()
        for child in list(self.children):
            if child.process and (status := child.process.poll()) is not None:
                self._strike_off(child.process.pid)
                self._mourn(child, status)
            elif not child.process and time.monotonic() >= child.next_start:
                self._start(child)
        self._kill_hung()

    def _revive_server(self) -> None:
        if self._server and not self._server.answers():
            log.error("Redis is down; starting it again.")
            try:
                self._server.ensure_running()
            except GaiyaError as error:
                log.error("%s", error)

    def _start(self, child: Child) -> None:
        # In sessions of their own, children miss the terminal's Ctrl-C and are stopped once, by `__exit__`.
        child.process = subprocess.Popen(
            child.command, env=self._environment, stdin=subprocess.DEVNULL, start_new_session=True
        )
        child.started, child.beat = time.monotonic(), None

    def _mourn(self, child: Child, status: int) -> None:
        child.process = None
        # What has never been reached is more likely set wrong than down, and the operator is still watching.
        if status == HOPELESS or (status == UNAVAILABLE and not child.has_lived):
            if child.essential:
                raise GaveUpError
            log.warning("Carrying on without the %s.", child.name)
            self.children.remove(child)
            return
        ran_well = time.monotonic() - child.started >= child.longest_wait
        child.wait = (
            FIRST_WAIT_SECONDS if ran_well else min(max(child.wait * 2, FIRST_WAIT_SECONDS), child.longest_wait)
        )
        child.next_start = time.monotonic() + child.wait
        log.warning("The %s ended with status %d; starting it again in %.2g s.", child.name, status, child.wait)

    def _kill_hung(self) -> None:
        """Silence is timed only while Redis answers, and only after a first beat, since loading can be slow."""
        try:
            parts = {part.pid: part for part in self._presence.local_parts()}
        except RedisError:
            parts = {}
        for child in self.children:
            part = parts.get(child.process.pid) if child.process else None
            child.has_lived |= part is not None
            if part is None or part.beat != child.beat:
                child.beat, child.beat_seen = part.beat if part else None, time.monotonic()
            elif child.process and time.monotonic() - child.beat_seen > PATIENCE[part.role].total_seconds():
                log.error("The %s is hung; killing it.", child.name)
                child.process.kill()
                child.beat = None

    def _strike_off(self, pid: int) -> None:
        try:
            self._presence.leave(pid)
        except RedisError:
            log.debug("Redis is down; the dead part stays listed until it is pruned.")


def end_with_supervisor() -> None:
    """In a supervised process, stop when the supervisor is gone, as when it was killed outright."""
    if parent := os.environ.get(PARENT_VARIABLE):

        def watch() -> None:
            while os.getppid() == int(parent):
                time.sleep(1)
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=watch, daemon=True).start()
