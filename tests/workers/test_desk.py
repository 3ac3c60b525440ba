import logging

import pytest

from knowledge.domain.pack import load_pack
from knowledge.sample import SAMPLE_NEWS, SAMPLE_TIME
from tests.fakes import FakeClock, FakeTalker, deliver, make_turn
from workers.desk import BATCH_CHATS, SMALL_TALK_IS_OFF, TurnDesk
from workers.ingestion import Ingestion
from workers.logs import JsonFormatter
from workers.records import ChannelSettings
from workers.settings import Settings
from workers.store.turns import TurnQueue

QUESTION, REMARK = "昨日のDeNA何点取った？", "カレーが好きなんだよね"


class Bench:
    def __init__(self, redis):
        self.redis, self.clock, self.talker, self.queue = redis, FakeClock(SAMPLE_TIME), FakeTalker(), TurnQueue(redis)
        self.desk = TurnDesk(redis, load_pack("npb"), self.talker, device="cpu", clock=self.clock)

    def send(self, *texts, **fields):
        for number, text in enumerate(texts):
            self.queue.accept(
                make_turn(text, channel=f"c{number}", server=f"s{number}", at=self.clock(), **fields), limit=99
            )

    def batch(self):
        self.desk.answer_turns()
        return [parcel.result for parcel in deliver(self.redis)]

    def outcomes(self):
        return [result.outcome for result in self.batch()]


@pytest.fixture
def bench(redis):
    return Bench(redis)


def test_news_that_arrived_after_the_start_is_answered_and_goes_out_before_small_talk(bench):
    Ingestion(bench.redis, Settings()).ingest(str(SAMPLE_NEWS), SAMPLE_TIME)
    bench.desk.catch_up()
    bench.send(REMARK, QUESTION, REMARK)
    assert bench.outcomes() == ["answer", "chat", "chat"]
    assert [len(batch) for batch in bench.talker.batches] == [2]


def test_the_generator_is_told_what_it_last_said(bench):
    for _ in range(2):
        bench.send(REMARK)
        bench.batch()
    [prompt] = bench.talker.batches[1]
    assert (prompt.previous, prompt.said) == ("雑談1の1", ("雑談1の1",))


def test_small_talk_beyond_one_batch_waits_and_is_shed_once_it_is_stale(bench):
    most = BATCH_CHATS["cpu"]
    bench.send(*[REMARK] * (2 * most + 2))
    assert bench.outcomes() == ["chat"] * most
    bench.clock.advance(seconds=9)
    assert bench.outcomes() == ["shed"] * 2 + ["chat"] * most


def test_a_batch_that_does_not_fit_in_memory_is_split(bench):
    bench.talker.capacity = 2
    bench.send(*[REMARK] * 8)
    assert bench.outcomes() == ["chat"] * 8
    assert [len(batch) for batch in bench.talker.batches] == [2] * 4


def test_a_turn_that_raises_fails_alone_and_its_text_stays_out_of_the_log(bench, caplog):
    bench.send(REMARK, "毒キノコが好きなんだよね", REMARK)
    assert bench.outcomes() == ["chat", "failed", "chat"]
    [record] = [record for record in caplog.records if record.levelno >= logging.ERROR]
    line = JsonFormatter("turns").format(record)
    assert "ValueError" in line
    assert '"turn"' in line
    assert "キノコ" not in line


def test_a_turn_that_kills_its_workers_fails_alone(bench):
    bench.send("毒キノコ", REMARK)
    assert len(bench.queue.claim(50, seconds=0)) == 2  # One worker dies with both,
    assert len(bench.queue.claim(50, seconds=0)) == 1  # and the next with the first alone.
    assert bench.outcomes() + bench.outcomes() == ["failed", "chat"]


def test_the_generator_is_not_used_where_small_talk_is_off(bench):
    bench.send(REMARK, settings=ChannelSettings(small_talk=False))
    assert [result.reply.text for result in bench.batch()] == [SMALL_TALK_IS_OFF]
    assert bench.talker.batches == []
