"""The status as tables of plain text, which the terminal and the page both show."""

from dataclasses import dataclass
from datetime import datetime

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from workers.status import Status


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


def headline(status: Status) -> str:
    failing = sum(feed.last_error is not None for feed in status.feeds)
    fine = (
        f"Answering, but {failing} of {len(status.feeds)} feeds failed when last tried." if failing else "All is well."
    )
    return " ".join(status.problems) or fine


def figures(status: Status) -> dict[str, str]:
    latencies = {f"Latency {name}": "–" if ms is None else f"{ms:,.0f} ms" for name, ms in status.latency_ms.items()}
    return {
        "Gateway": status.gateway,
        "Turns a minute": f"{status.turns_per_minute:,.1f}",
        **latencies,
        "Unsent replies": f"{status.outbox:,}",
        "Articles": f"{status.articles:,}",
    }


def tables(status: Status) -> list[Table]:
    queues = [(q.name, str(q.depth), _span(q.oldest_seconds) if q.depth else "–", str(q.failed)) for q in status.queues]
    workers = [
        (w.queue, f"{w.host}:{w.pid}", w.device, f"{_span(w.heartbeat_seconds)} ago{'' if w.alive else ' (dead)'}")
        for w in status.workers
    ]
    feeds = [
        (feed.url, _when(feed.last_success, status.at), feed.last_error or "–", _when(feed.next_try, status.at))
        for feed in status.feeds
    ]
    failures = [(job.id, job.name, _when(job.at, status.at), job.error) for job in status.failed_jobs]
    return [
        Table("Queues", ("Queue", "Depth", "Oldest", "Failed"), [*queues]),
        Table("Workers", ("Queue", "Process", "Device", "Heartbeat"), [*workers]),
        Table(
            "Replies, last hour", ("Kind", "Share"), [(kind, f"{share:.0%}") for kind, share in status.shares.items()]
        ),
        Table("Feeds", ("Feed", "Last success", "Last error", "Next try"), [*feeds]),
        Table("Failed jobs", ("Job", "Name", "When", "Error"), [*failures]),
    ]


def print_status(status: Status, *, clear: bool) -> None:
    console = Console(highlight=False)
    if clear:
        console.clear()
    console.print(Text(headline(status), style="bold red" if status.problems else "bold green"))
    for name, value in figures(status).items():
        console.print(Text(f"{name:16}{value}"))
    for table in tables(status):
        console.print(Text(f"\n{table.title}{'' if table.rows else ': none'}", style="bold"))
        if table.rows:
            console.print(_drawn(table))


def _drawn(table: Table) -> RichTable:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        drawn.add_column(column, overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(Text, row))  # As Text, brackets in a URL or an error are not read as styles.
    return drawn


def _when(time: datetime | None, now: datetime) -> str:
    if time is None:
        return "never"
    seconds = (now - time).total_seconds()
    return f"{_span(seconds)} ago" if seconds >= 0 else f"in {_span(-seconds)}"


def _span(seconds: float) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s"
