"""The status as Prometheus metrics. Counts come from Redis, so they cover every process and survive restarts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from workers.status import Status
from workers.store.metrics import LATENCY_BOUNDS, Tally


@dataclass(frozen=True, eq=False)
class StatusCollector(Collector):
    status: Status
    totals: Tally

    def collect(self) -> Iterator[Metric]:
        status, queues = self.status, self.status.queues
        failing = sum(feed.last_error is not None for feed in status.feeds)
        yield GaugeMetricFamily(
            "gaiya_gateway_connected", "1 if connected to Discord", int(status.gateway == "connected")
        )
        yield GaugeMetricFamily("gaiya_outbox_depth", "Replies not yet sent", status.outbox)
        yield GaugeMetricFamily("gaiya_articles", "Articles stored", status.articles)
        yield GaugeMetricFamily("gaiya_feeds", "Feeds followed", len(status.feeds))
        yield GaugeMetricFamily("gaiya_feeds_failing", "Feeds whose last poll failed", failing)
        yield _by_queue("gaiya_queue_depth", "Turns or jobs waiting", {q.name: q.depth for q in queues})
        yield _by_queue("gaiya_queue_oldest_seconds", "Age of the oldest", {q.name: q.oldest_seconds for q in queues})
        yield _by_queue("gaiya_failed_jobs", "Failed jobs kept", {q.name: q.failed for q in queues})
        alive = {q.name: sum(worker.alive and worker.queue == q.name for worker in status.workers) for q in queues}
        yield _by_queue("gaiya_workers", "Workers alive", alive)
        turns = CounterMetricFamily("gaiya_turns", "Replies delivered", labels=["outcome"])
        for outcome, count in sorted(self.totals.outcomes.items()):
            turns.add_metric([outcome], count)
        yield turns
        counts = accumulate(self.totals.latencies[bound] for bound in LATENCY_BOUNDS)
        buckets = list(zip(map(floatToGoString, LATENCY_BOUNDS), counts, strict=True))
        yield HistogramMetricFamily(
            "gaiya_turn_seconds", "Message received to reply sent", buckets, self.totals.seconds
        )


def _by_queue(name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=["queue"])
    for queue, value in values.items():
        family.add_metric([queue], value)
    return family
