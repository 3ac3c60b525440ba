from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.fakes import NOW, deliver, make_turn, said, stored_anywhere
from workers.records import DISCORD
from workers.store import keys
from workers.store.history import History, exchanges
from workers.store.outbox import START, Outbox
from workers.store.script import KEEP_TURNS
from workers.store.turns import TurnQueue


@pytest.fixture
def queue(redis):
    return TurnQueue(redis)


def accept(queue, *turns):
    for turn in turns:
        assert queue.accept(turn, limit=1000)
    return turns


def claimed(queue, most=50, **options):
    return [claim.turn for claim in queue.claim(most, **options)]


def answer_all(queue):
    while turns := claimed(queue):
        queue.finish({turn.id: said("はい") for turn in turns})


def test_a_batch_holds_the_oldest_turn_of_each_channel_and_no_second(queue):
    first, second, other = accept(queue, make_turn(), make_turn(), make_turn(channel="d"))
    assert claimed(queue) == [first, other]
    assert claimed(queue) == []
    queue.finish({first.id: said("はい")})
    [claim] = queue.claim(50)
    assert claim.turn == second
    assert [exchange.reply.text for exchange in exchanges(claim.entries)] == ["はい"]


def test_a_message_that_arrives_twice_is_answered_once(redis, queue):
    turn = make_turn()
    accept(queue, turn, turn)
    answer_all(queue)
    accept(queue, turn)
    answer_all(queue)
    assert len(deliver(redis)) == 1


def test_the_first_of_two_results_counts(redis, queue):
    [turn] = accept(queue, make_turn())
    queue.finish({turn.id: said("一")})
    queue.finish({turn.id: said("二")})
    assert [parcel.result.reply.text for parcel in deliver(redis)] == ["一"]


def test_turns_of_a_dead_worker_come_back_one_at_a_time(queue):
    turns = accept(queue, make_turn(channel="a"), make_turn(channel="b"))
    assert len(claimed(queue, seconds=0)) == 2
    assert queue.has_work()
    assert [[(c.turn, c.tries) for c in queue.claim(50)] for _ in turns] == [[(turn, 2)] for turn in turns]


def test_overdue_turns_get_apologies_in_order_and_no_late_answer(redis, queue):
    turns = accept(queue, make_turn(), make_turn(), make_turn(at=NOW + timedelta(seconds=20)))
    claimed(queue)
    queue.expire(NOW + timedelta(seconds=31))
    queue.finish({turns[0].id: said("遅れた答え")})
    assert [(parcel.turn, parcel.result.outcome) for parcel in deliver(redis)] == [(t, "late") for t in turns[:2]]
    assert claimed(queue) == [turns[2]]


def test_a_busy_server_does_not_starve_a_quiet_one(queue):
    accept(queue, *(make_turn(channel=f"busy{number}", server="busy") for number in range(100)))
    [quiet] = accept(queue, make_turn(channel="quiet", server="quiet", at=NOW + timedelta(milliseconds=100)))
    assert quiet in claimed(queue, 5)


def test_one_server_can_fill_only_a_quarter_of_the_queue(queue):
    assert [queue.accept(make_turn(server="a"), limit=8) for _ in range(3)] == [True, True, False]
    assert all(queue.accept(make_turn(server=server), limit=8) for server in "bbccdd")
    assert not queue.accept(make_turn(server="e"), limit=8)


def test_typed_turns_do_not_wait_for_a_spoken_one(queue):
    spoken, typed = accept(queue, make_turn("", audio_url="https://cdn.invalid/a.ogg"), make_turn())
    assert claimed(queue) == [typed]
    queue.finish({typed.id: said("はい")})
    heard = replace(spoken, utterance=replace(spoken.utterance, text="阪神勝った"))
    queue.heard(heard)
    queue.heard(heard)
    assert claimed(queue) == [heard]
    queue.finish({spoken.id: said("はい")})
    assert not queue.has_work()


def test_history_keeps_fifty_turns_and_erases_the_rest(redis, queue):
    accept(queue, make_turn("いちばん古い発言"), *(make_turn() for _ in range(KEEP_TURNS + 9)))
    answer_all(queue)
    assert len(deliver(redis)) == KEEP_TURNS + 10
    assert len(History(redis).entries("c")) == KEEP_TURNS
    assert not stored_anywhere(redis, "いちばん古い発言")
    assert len(redis.keys(keys.sent("*"))) == redis.zcard(keys.user_turns("u")) == KEEP_TURNS


def test_everything_about_a_turn_expires_within_a_day(redis, queue):
    accept(queue, make_turn())
    answer_all(queue)
    deliver(redis)
    lasting = {key.decode() for key in redis.keys() if not 0 < redis.ttl(key) <= 24 * 3600}  # noqa: SIM118
    assert lasting == {keys.TOTALS, keys.outbox(DISCORD)}


def test_a_turn_that_expired_while_waiting_does_not_block_its_channel(redis, queue):
    gone, following = accept(queue, make_turn(), make_turn())
    redis.delete(keys.turn(gone.id))
    assert claimed(queue) + claimed(queue) == [following]


@pytest.mark.parametrize("stage", ["waiting", "claimed", "in the outbox"])
def test_forgetting_reaches_a_turn_at_any_stage(redis, queue, stage):
    secret, other = accept(queue, make_turn("ひみつ", user="a"), make_turn(user="b"))
    if stage != "waiting":
        claimed(queue)
    if stage == "in the outbox":
        queue.finish({secret.id: said("ひみつですね")})
    assert History(redis).forget_user("a") == 1
    queue.finish({secret.id: said("ひみつですね")})
    answer_all(queue)
    assert [parcel.turn for parcel in deliver(redis)] == [other]
    assert not stored_anywhere(redis, "ひみつ")


def test_a_reply_stays_in_the_outbox_until_it_is_delivered(redis, queue):
    accept(queue, make_turn())
    answer_all(queue)
    outbox = Outbox(redis, DISCORD)
    assert [outbox.open(outbox.read(START)[0]).tried_before for _ in range(2)] == [False, True]
    deliver(redis)
    assert outbox.depth() == 0
