"""Gaiya's RQ queues. Jobs are named, not imported, so that enqueuing loads no model; none carries chat text."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from redis import Redis
from rq import Queue
from rq.job import Job
from rq.serializers import JSONSerializer

QueueName = Literal["turns", "feeds", "voice"]
QUEUE_NAMES: tuple[QueueName, ...] = get_args(QueueName)
FAILURES_KEPT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Errand:
    """A kind of job. `result_seconds` is 1 where nobody reads the result, which costs RQ less than 0."""

    function: str
    queue: QueueName
    timeout_seconds: int
    result_seconds: int = 1


ANSWER_TURNS = Errand("answer_turns", "turns", 15)
OFFER_NEWS = Errand("offer_news", "turns", 15)
POLL_FEEDS = Errand("poll_feeds", "feeds", 600)
PREVIEW_FEED = Errand("preview_feed", "feeds", 90, result_seconds=60)
HEAR_TURN = Errand("hear_turn", "voice", 60)


class Queues:
    def __init__(self, redis: Redis) -> None:
        self._queues = {name: Queue(name, connection=redis, serializer=JSONSerializer) for name in QUEUE_NAMES}

    def __getitem__(self, name: QueueName) -> Queue:
        return self._queues[name]

    def enqueue(self, errand: Errand, *args: Any, at_front: bool = False) -> Job:
        return self[errand.queue].enqueue_call(
            f"workers.jobs.{errand.function}",
            args,
            timeout=errand.timeout_seconds,
            result_ttl=errand.result_seconds,
            failure_ttl=FAILURES_KEPT_SECONDS,
            description=errand.function,
            at_front=at_front,
        )

    def ring(self, errand: Errand) -> None:
        """Enqueue a job that finds its own work, unless one is waiting already.

        A waiting job will see whatever was stored before it starts, so many turns share one job and one batch. Each
        such job rings for what it leaves, and the timer rings again for work that was missed.
        """
        if self[errand.queue].is_empty():
            self.enqueue(errand)

    def failures(self, most: int = 0) -> list[Job]:
        """Return each queue's failed jobs, newest first: all of them, or up to `most` a queue."""
        found: list[Job | None] = []
        for queue in self._queues.values():
            ids = queue.failed_job_registry.get_job_ids(0, most - 1, desc=True)
            found += Job.fetch_many(ids, queue.connection, JSONSerializer)
        return [job for job in found if job]
