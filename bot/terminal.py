"""Chat in a terminal, through the same queue, workers and outbox as Discord."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import Self

from redis import Redis, RedisError

from bot.credits import show
from knowledge.errors import GaiyaError
from workers.clock import system_clock
from workers.dialogue.records import Reply, Utterance
from workers.queues import ANSWER_TURNS, Queues
from workers.records import MAX_TEXT_CHARS, Place, Turn
from workers.store.history import History
from workers.store.outbox import START, Outbox
from workers.store.presence import Presence
from workers.store.turns import TurnQueue
from workers.supervisor import Supervisor
from workers.timers import Timers

ROUND_SECONDS = 0.25


class TerminalChat:
    """A channel with one member. While it is open, a thread does what the gateway and `gaiya run` would."""

    def __init__(self, redis: Redis, supervisor: Supervisor, *, queue_limit: int) -> None:
        self._channel = f"terminal-{os.urandom(6).hex()}"
        self._redis, self._supervisor, self._queue_limit = redis, supervisor, queue_limit
        self._turns, self._queues, self._outbox = TurnQueue(redis), Queues(redis), Outbox(redis, self._channel)
        self._numbers = count()
        self._closing, self._keeper = threading.Event(), threading.Thread(target=self._keep_time, daemon=True)
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._keeper.join()
        with suppress(RedisError):
            History(self._redis).forget_channel(self._channel)
            self._outbox.close()

    def wait_for_worker(self) -> None:
        while not Presence(self._redis).has("turns", system_clock()):
            self._raise_failure()
            time.sleep(0.05)

    def say(self, text: str, at: datetime) -> Reply:
        """Return the reply to a line that is typed at the time `at`."""
        if len(text) > MAX_TEXT_CHARS:
            return Reply("none", f"すみません、{MAX_TEXT_CHARS}文字までにしてください。")
        utterance = Utterance(f"{self._channel}-{next(self._numbers)}", self._channel, text, at)
        turn = Turn(utterance, Place(self._channel), system_clock(), reader=self._channel)
        if not self._turns.accept(turn, limit=self._queue_limit):
            raise GaiyaError("The queue is full; see `gaiya status`.")
        self._queues.ring(ANSWER_TURNS)
        while not (notices := self._outbox.read(START, wait_seconds=ROUND_SECONDS)):
            self._raise_failure()
        parcel = self._outbox.open(notices[0])
        assert parcel is not None  # Only this chat can forget its own turns.
        self._outbox.delivered(notices[0], turn, parcel.result, message=None, now=system_clock())
        return parcel.result.reply

    def _keep_time(self) -> None:
        timers = Timers(self._redis)
        try:
            while not self._closing.is_set():
                self._supervisor.tend()
                with suppress(RedisError):
                    timers.tick(system_clock(), idle_news=False)
                self._closing.wait(ROUND_SECONDS)
        except Exception as error:
            self._failure = error

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure


def converse(chat: TerminalChat, read: Callable[[], str], clock: Callable[[], datetime]) -> None:
    """Print a reply to each line, until the input ends."""
    with suppress(EOFError):
        while True:
            if line := read().strip().removeprefix("\ufeff"):
                print(show(chat.say(line, clock()), clock()), flush=True)
