"""Hand-made stand-ins, and short ways to make records."""

from datetime import datetime, timedelta
from itertools import count

from rq import SimpleWorker
from rq.serializers import JSONSerializer

from knowledge.articles import JAPAN
from workers.dialogue.records import Reply, Utterance
from workers.queues import Queues
from workers.records import DISCORD, Place, Result, Turn
from workers.store.outbox import START, Outbox

NOW = datetime(2026, 7, 5, 22, 0, tzinfo=JAPAN)
_ids = count(10**6)


class FakeClock:
    def __init__(self, now=NOW):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class FakeTalker:
    """Numbers its replies. It fails on a batch that is too large for it, or that holds the word 毒."""

    def __init__(self, capacity=100):
        self.capacity = capacity
        self.batches = []

    def reply(self, prompts):
        if len(prompts) > self.capacity:
            raise MemoryError
        if poison := [prompt.text for prompt in prompts if "毒" in prompt.text]:
            raise ValueError(poison[0])
        self.batches.append(list(prompts))
        return [f"雑談{len(self.batches)}の{number}" for number, _ in enumerate(prompts, 1)]


def make_turn(text="こんばんは", *, channel="c", server="s", user="u", at=NOW, parent=None, **fields):
    return Turn(Utterance(str(next(_ids)), user, text, at), Place(channel, server, parent), at, **fields)


def said(text):
    return Result.of(Reply("chat", text))


def run_jobs(redis, name):
    """Do a queue's jobs here and now, as its worker would."""
    queue = Queues(redis)[name]
    worker = SimpleWorker([queue], serializer=JSONSerializer)
    while not queue.is_empty():
        worker.execute_job(queue.fetch_job(queue.pop_job_id()), queue)


def deliver(redis, now=NOW):
    """Empty the outbox as the gateway would, and return what it held."""
    outbox, parcels = Outbox(redis, DISCORD), []
    for notice in outbox.read(START):
        if parcel := outbox.open(notice):
            outbox.delivered(notice, parcel.turn, parcel.result, message=f"m{parcel.turn.id}", now=now)
            parcels.append(parcel)
        else:
            outbox.discard(notice)
    return parcels


def stored_anywhere(redis, text):
    """Whether any key or value holds the text."""
    readers = {
        b"string": lambda key: [redis.get(key)],
        b"hash": lambda key: [part for pair in redis.hgetall(key).items() for part in pair],
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"set": redis.smembers,
        b"zset": lambda key: redis.zrange(key, 0, -1),
        b"stream": lambda key: [value for _, fields in redis.xrange(key) for value in fields.values()],
        b"none": lambda key: [],
    }
    return any(text.encode() in part for key in redis.keys() for part in [key, *readers[redis.type(key)](key)])  # noqa: SIM118
