"""The functions that RQ jobs name. Each hands over to what its worker has already loaded."""

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import msgspec
from rq import get_current_job

from knowledge.feeds.errors import FeedError
from workers.clock import system_clock
from workers.queues import ANSWER_TURNS, Queues

if TYPE_CHECKING:  # A worker imports only what its own queue needs.
    from workers.desk import TurnDesk
    from workers.ingestion import Ingestion
    from workers.listening import Listener

turn_desk: ContextVar["TurnDesk"] = ContextVar("turn_desk")
ingestion: ContextVar["Ingestion"] = ContextVar("ingestion")
listener: ContextVar["Listener"] = ContextVar("listener")


def answer_turns() -> None:
    turn_desk.get().answer_turns()


def offer_news() -> None:
    turn_desk.get().offer_news()


def hear_turn(turn_id: str) -> None:
    listener.get().hear_turn(turn_id)
    if job := get_current_job():
        Queues(job.connection).ring(ANSWER_TURNS)


def poll_feeds() -> None:
    ingestion.get().poll_due(system_clock())


def preview_feed(url: str) -> dict[str, Any]:
    """A feed that cannot be read is an answer for the admin who asked, not a failed job."""
    try:
        return msgspec.structs.asdict(ingestion.get().preview(url, system_clock()))
    except FeedError as error:
        return msgspec.structs.asdict(error.failure)
