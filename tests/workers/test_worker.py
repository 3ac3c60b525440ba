import signal

import pytest

from workers import jobs
from workers.clock import system_clock
from workers.queues import ANSWER_TURNS, Queues
from workers.store.presence import Presence
from workers.worker import Warm, WarmWorker


class OverrunningDesk:
    """Its time runs out inside a handler that forgives any ordinary error."""

    carried_on = False

    def answer_turns(self):
        try:
            signal.raise_signal(signal.SIGALRM)
        except Exception:
            self.carried_on = True


@pytest.fixture
def worker(redis):
    return WarmWorker(redis, "turns", Warm("cuda"))


def test_a_job_that_overruns_is_stopped_even_inside_a_forgiving_handler(redis, worker):
    desk, queues = OverrunningDesk(), Queues(redis)
    jobs.turn_desk.set(desk)
    job = queues.enqueue(ANSWER_TURNS)
    worker.execute_job(job, queues["turns"])
    assert not desk.carried_on
    assert queues.failures() == [job]


def test_a_heartbeat_lists_the_worker_with_its_device(redis, worker):
    worker.heartbeat()
    [part] = Presence(redis).parts()
    assert (part.role, part.detail, part.is_alive(system_clock())) == ("turns", "cuda", True)


def test_many_rings_share_one_job(redis):
    queues = Queues(redis)
    for _ in range(3):
        queues.ring(ANSWER_TURNS)
    assert queues["turns"].count == 1
