"""A worker process: loads what its queue needs once, then runs RQ jobs without forking."""

import gc
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from redis import Redis, RedisError
from redis.client import Pipeline
from rq import SimpleWorker
from rq.serializers import JSONSerializer
from rq.timeouts import UnixSignalDeathPenalty
from rq.worker import WorkerStatus

from knowledge.domain.pack import load_pack
from workers import jobs
from workers.clock import system_clock
from workers.queues import QueueName, Queues
from workers.settings import Settings
from workers.store.feeds import FeedStore
from workers.store.presence import Presence

log = logging.getLogger(__name__)

BEAT_SECONDS = 0.5


@dataclass(frozen=True)
class Warm:
    """A loaded worker's device, and what it does between jobs."""

    device: str = "cpu"
    between_jobs: Callable[[], None] = lambda: None


class JobOverran(BaseException):
    """Unlike RQ's own, this is not caught by the handlers that let one bad turn or article fail alone."""


class Timeout(UnixSignalDeathPenalty):
    def handle_death_penalty(self, *_: Any) -> None:
        raise JobOverran("The job ran past its time limit.")


class WarmWorker(SimpleWorker):
    """Runs jobs in its own process, since a fork deadlocks a warmed torch and cannot carry CUDA.

    It serves one queue: with several, RQ loses a job for good if the worker is killed just after taking it.
    """

    death_penalty_class = Timeout
    max_connection_wait_time = 1.0

    def __init__(self, redis: Redis, queue: QueueName, warm: Warm) -> None:
        # RQ wakes 15 seconds before `worker_ttl` ends, so 16 gives a heartbeat every second.
        super().__init__([Queues(redis)[queue]], worker_ttl=16, maintenance_interval=30, serializer=JSONSerializer)
        self.told_to_stop = False
        self._role, self._warm, self._presence, self._next_beat = queue, warm, Presence(redis), 0.0

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        """Beat by the clock. RQ's four beats a job, of three round trips each, would double a turn's cost."""
        if pipeline is not None:
            super().heartbeat(timeout, pipeline)
        elif time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + BEAT_SECONDS
            super().heartbeat(timeout)
            self._presence.beat(self._role, self._warm.device, system_clock())
            if self.get_state() == WorkerStatus.IDLE:
                self._warm.between_jobs()

    def request_stop(self, *signal: Any) -> None:
        self.told_to_stop = True
        super().request_stop(*signal)  # type: ignore[no-untyped-call]


def run_worker(redis: Redis, queue: QueueName, settings: Settings) -> None:
    """Work until told to stop."""
    warm = {"turns": _load_turn_desk, "feeds": _load_ingestion, "voice": _load_listener}[queue](redis, settings)
    gc.freeze()  # What is loaded by now lives for good; scanning it again would only pause a turn.
    log.info("The %s worker is ready, on %s.", queue, warm.device)
    try:
        while not _work(redis, queue, warm):
            time.sleep(0.2)
    finally:
        with suppress(RedisError):
            Presence(redis).leave()


def _work(redis: Redis, queue: QueueName, warm: Warm) -> bool:
    """Return whether to stop. RQ gives up when Redis drops mid-job; starting it again keeps the models warm."""
    worker = None
    with suppress(RedisError):
        worker = WarmWorker(redis, queue, warm)
        worker.work(logging_level="WARNING")
    return worker is not None and worker.told_to_stop


def _load_turn_desk(redis: Redis, settings: Settings) -> Warm:
    from workers.desk import TurnDesk
    from workers.device import choose_device
    from workers.small_talk import load_talker

    device = choose_device(settings.device)
    pack = load_pack(settings.domain, settings.domain_extra)
    desk = TurnDesk(redis, pack, load_talker(settings, pack, device), device=device, clock=system_clock)
    jobs.turn_desk.set(desk)
    return Warm(device, desk.catch_up)


def _load_ingestion(redis: Redis, settings: Settings) -> Warm:
    from workers.ingestion import Ingestion

    defaults = load_pack(settings.domain, settings.domain_extra).feeds
    FeedStore(redis).set_operator_feeds(defaults if settings.feeds is None else settings.feeds, system_clock())
    jobs.ingestion.set(Ingestion(redis, settings))
    return Warm()


def _load_listener(redis: Redis, settings: Settings) -> Warm:
    from workers.device import choose_device
    from workers.listening import Listener

    device = choose_device(settings.device)
    listener = Listener(redis, settings, device)
    jobs.listener.set(listener)
    return Warm(device, listener.catch_up)
