import logging

import pytest

from tests.fakes import stored_anywhere
from workers.store.servers import Servers

SECRET = "ひみつのカレーが好きなんだよね"


async def test_forget_erases_a_users_words_everywhere_and_nobody_elses(world):
    await world.ask(SECRET)
    await world.ask("ラーメンが好きなんだよね", by=world.admin)
    await world.fan.send_dm(SECRET)  # Still queued.
    result = await world.fan.slash(world.channel, "forget")
    await world.settle()
    assert "2 in all" in result.response.content
    assert not stored_anywhere(world.redis, "ひみつ")
    assert world.history() == ["ラーメンが好きなんだよね"]


async def test_forget_reaches_the_copy_that_another_users_follow_up_keeps(world, news):
    await world.ask("ちなみに昨日のDeNAどうだった？")
    await world.ask("他には？", by=world.admin)
    [_, follow_up] = world.bot.context.store.history.entries(str(world.channel.id))
    assert "ちなみに" in follow_up.result.reply.focus.question.text
    await world.fan.slash(world.channel, "forget")
    assert not stored_anywhere(world.redis, "ちなみに")
    assert "-# sample" in (await world.ask("他には？", by=world.admin)).content


@pytest.mark.parametrize("deleted", ["question", "queued question", "reply", "origin of an action"])
async def test_deleting_a_message_erases_its_turn(world, deleted):
    if deleted == "origin of an action":
        message = await world.fan.send(world.channel, SECRET)
        await world.fan.context_menu(world.channel, "Ask Gaiya", message)
    else:
        message = await world.mention(SECRET)
    if deleted != "queued question":
        await world.settle()
    assert stored_anywhere(world.redis, "ひみつ")
    world.env.backend.delete_message(world.channel.id, (world.posts()[0] if deleted == "reply" else message).id)
    await world.env.settle()
    assert not stored_anywhere(world.redis, "ひみつ")


async def test_deleting_a_channel_erases_it_and_its_threads(world):
    await world.command("setup")
    await world.ask(SECRET)
    await world.ask(SECRET, world.thread())
    world.env.backend.delete_channel(world.channel.id)
    await world.env.settle()
    assert not stored_anywhere(world.redis, "ひみつ")
    assert world.redis.keys("gaiya:idle:*") == world.redis.keys("gaiya:servers:*") == []


async def test_leaving_a_server_erases_all_of_it(world, news):
    await world.command("setup")
    await world.ask(SECRET, world.thread())
    await world.fan.context_menu(world.channel, "Report this reply", await world.ask("昨日の阪神どうだった？"))
    world.bot.context.store.feeds.add(str(world.guild.id), "https://example.com/feed", world.clock())
    world.env.backend.remove_guild(world.guild.id)
    await world.env.settle()
    for trace in ("ひみつ", "example.com", world.guild.id, world.channel.id):
        assert not stored_anywhere(world.redis, str(trace))


async def test_a_server_that_was_left_during_an_outage_is_erased_but_not_another_bots(world):
    servers = Servers(world.redis)
    for bot, server in [(str(world.bot.application_id), "left"), ("another bot", "kept")]:
        servers.joined(bot, [server])
        servers.report(server, "link", world.clock())
    await world.restart()
    assert [len(servers.reports(server)) for server in ("left", "kept")] == [0, 1]


async def test_one_channels_talk_is_no_context_for_another(world, news):
    await world.fan.send_dm("昨日のDeNAどうだった？")
    await world.settle()
    assert "DeNA" not in (await world.ask("詳しく")).content


async def test_chat_text_is_in_no_log_job_or_metric(world, caplog):
    with caplog.at_level(logging.DEBUG, "bot"), caplog.at_level(logging.DEBUG, "workers"):
        await world.mention(SECRET)
        [job] = world.bot.context.store.queues["turns"].jobs
        await world.settle()
    assert (job.args, job.description) == ([], "answer_turns")
    assert "Delivered" in caplog.text
    assert "ひみつ" not in caplog.text
    world.redis.delete(*world.redis.keys("gaiya:turn:*"))
    assert not stored_anywhere(world.redis, "ひみつ")
