"""The peer of a turn worker: the same dialogue, loaded once, on RQ's default forking worker with one job a turn."""

from functools import partial

from rq import Worker
from rq.serializers import JSONSerializer

from knowledge.domain.pack import load_pack
from models.talk.talker import Talker
from workers import jobs
from workers.clock import system_clock
from workers.desk import TurnDesk
from workers.device import choose_device
from workers.queues import Queues
from workers.settings import load_settings
from workers.store.connection import open_store

if __name__ == "__main__":
    settings = load_settings()
    with open_store(settings) as redis:
        desk = TurnDesk(
            redis, load_pack(settings.domain), Talker.load(), device=choose_device("cpu"), clock=system_clock
        )
        desk.answer_turns = partial(desk.answer_turns, most=1)  # type: ignore[method-assign]
        jobs.turn_desk.set(desk)
        Worker([Queues(redis)["turns"]], serializer=JSONSerializer).work(logging_level="WARNING")
