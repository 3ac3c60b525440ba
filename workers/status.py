"""One look at the whole system, for the command line, the page and Prometheus alike."""

from datetime import datetime

from msgspec import Struct
from redis import Redis
from rq.job import Job

from workers.queues import QUEUE_NAMES, QueueName, Queues
from workers.records import DISCORD
from workers.store import keys, metrics
from workers.store.feeds import FeedStore
from workers.store.outbox import Outbox
from workers.store.presence import GATEWAY, Presence
from workers.store.turns import TurnQueue

RATE_MINUTES = 5
FAILURES_SHOWN = 20


class QueueStatus(Struct, frozen=True):
    """For `turns`, depth and age are those of the turns themselves, since one job carries many."""

    name: str
    depth: int
    oldest_seconds: float
    failed: int


class WorkerStatus(Struct, frozen=True):
    queue: str
    host: str
    pid: int
    device: str
    heartbeat_seconds: float
    alive: bool


class FeedStatus(Struct, frozen=True):
    url: str
    last_success: datetime | None
    last_error: str | None
    next_try: datetime | None


class Failure(Struct, frozen=True):
    id: str
    queue: str
    name: str
    at: datetime | None
    error: str


class Minute(Struct, frozen=True):
    turns: int
    p50_ms: float | None
    p95_ms: float | None


class Status(Struct, frozen=True):
    """Latencies, from message received to reply sent, and shares of outcomes are over the last hour."""

    at: datetime
    problems: list[str]
    gateway: str
    outbox: int
    articles: int
    turns_per_minute: float
    latency_ms: dict[str, float | None]
    shares: dict[str, float]
    queues: list[QueueStatus]
    workers: list[WorkerStatus]
    feeds: list[FeedStatus]
    failed_jobs: list[Failure]
    minutes: list[Minute]


def read_status(redis: Redis, now: datetime) -> Status:
    parts, (minutes, hour) = Presence(redis).parts(), metrics.last_hour(redis, now)
    gateways = {part.detail for part in parts if part.role == GATEWAY and part.is_alive(now)}
    gateway = next((state for state in ("connected", "disconnected", "standby") if state in gateways), "absent")
    workers = [
        WorkerStatus(part.role, part.host, part.pid, part.detail, _age(part.beat, now), part.is_alive(now))
        for part in parts
        if part.role != GATEWAY
    ]
    recent = sum(minute.outcomes.total() for minute in minutes[-RATE_MINUTES:])
    return Status(
        at=now,
        problems=_problems(gateway, workers),
        gateway=gateway,
        outbox=Outbox(redis, DISCORD).depth(),
        articles=redis.hlen(keys.STORIES),
        turns_per_minute=round(recent / (RATE_MINUTES - 1 + now.second / 60), 2),  # The last minute is not over.
        latency_ms={f"p{rank}": _milliseconds(hour, rank) for rank in (50, 95, 99)},
        shares={outcome: count / hour.outcomes.total() for outcome, count in hour.outcomes.most_common()},
        queues=[_queue_status(redis, name, now) for name in QUEUE_NAMES],
        workers=workers,
        feeds=[
            FeedStatus(feed.label, feed.last_success, feed.failure.words() if feed.failure else None, feed.next_try)
            for feed in FeedStore(redis).states()
        ],
        failed_jobs=[describe_failure(job) for job in Queues(redis).failures(FAILURES_SHOWN)],
        minutes=[Minute(m.outcomes.total(), _milliseconds(m, 50), _milliseconds(m, 95)) for m in minutes],
    )


def describe_failure(job: Job) -> Failure:
    result = job.latest_result()
    error = ((result and result.exc_string) or "unknown").strip().splitlines()[-1]
    return Failure(job.id, job.origin, job.description or "", job.ended_at, error[:200])


def _problems(gateway: str, workers: list[WorkerStatus]) -> list[str]:
    """What stops fans from getting answers. A broken feed does not: it is retried, and has its own row."""
    served = {worker.queue for worker in workers if worker.alive}
    problems = [f"No {queue} worker is alive." for queue in ("turns", "feeds") if queue not in served]
    return problems if gateway == "connected" else [f"The gateway is {gateway}.", *problems]


def _queue_status(redis: Redis, name: QueueName, now: datetime) -> QueueStatus:
    queue = Queues(redis)[name]
    if name == "turns":
        depth, oldest = TurnQueue(redis).backlog(now)
    else:
        times = [job.enqueued_at for job in queue.get_jobs(0, 1) if job.enqueued_at]
        depth, oldest = queue.count, _age(times[0], now) if times else 0.0
    return QueueStatus(name, depth, round(oldest, 1), queue.failed_job_registry.count)


def _age(time: datetime, now: datetime) -> float:
    return round(max((now - time).total_seconds(), 0.0), 1)


def _milliseconds(tally: metrics.Tally, rank: int) -> float | None:
    seconds = tally.percentile(rank / 100)
    return None if seconds is None else round(seconds * 1000, 1)
