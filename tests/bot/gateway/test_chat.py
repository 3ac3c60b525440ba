import json

import discord
import pytest

from bot.gateway.phrases import say
from tests.fakes import NOW, stored_anywhere
from workers.records import APOLOGIES

QUESTION, REMARK = "昨日のDeNA何点取った？", "カレーが好きなんだよね"


async def test_a_mention_gets_a_cited_reply_that_pings_nobody(world, news):
    question = await world.mention(QUESTION)
    await world.settle()
    [reply] = world.posts()
    assert "DeNA" in reply.content
    assert reply.content.splitlines()[-1].startswith("-# sample 7/4")
    assert reply.reference.message_id == question.id
    assert world.requests("/messages")[0].json["allowed_mentions"] == {"parse": []}
    assert not world.bot.intents.message_content


async def test_a_direct_message_and_a_reply_to_the_bot_are_answered(world):
    await world.fan.send_dm(REMARK)
    await world.settle()
    assert world.fan.user.dm_channel.last_message.content == "雑談1の1"
    await world.fan.send(world.channel, f"{world.bot.user.mention} {REMARK}", reply_to=await world.ask(REMARK))
    await world.settle()
    first, second = world.bot.context.store.history.entries(str(world.channel.id))
    assert second.turn.utterance.replying_to == first.turn.id
    assert world.history() == [REMARK, REMARK]


async def test_other_talk_bots_and_webhooks_are_neither_answered_nor_stored(world):
    await world.fan.send(world.channel, "ひみつの話")
    await world.mention("ひみつのBot", by=world.guild.add_member(world.env.create_user("other", bot=True)))
    await world.guild.create_webhook(world.channel).send(f"{world.bot.user.mention} ひみつのWebhook")
    await world.settle()
    assert world.posts() == []
    assert not stored_anywhere(world.redis, "ひみつ")


@pytest.mark.parametrize(("text", "refusal"), [("", "no_text"), ("あ" * 501, "too_long")])
async def test_an_empty_or_overlong_message_gets_a_hint(world, text, refusal):
    assert (await world.ask(text)).content == say(None, refusal)
    assert world.history() == []


async def test_mentioning_the_bots_role_by_mistake_gets_a_hint(world):
    role = world.bot.get_guild(world.guild.id).me.top_role
    role.tags = discord.RoleTags({"bot_id": world.bot.user.id})
    await world.fan.send(world.channel, f"{role.mention} {QUESTION}")
    assert world.channel.last_message.content == say(None, "no_text")


@pytest.mark.parametrize("kind", ["create_text_channel", "create_forum_channel"])
async def test_a_thread_has_its_parents_settings_and_its_own_history(world, kind):
    parent = getattr(world.guild, kind)("parent")
    await world.command("channel", parent, small_talk=False)
    thread = world.thread(parent)
    assert "ニュースについて" in (await world.ask(REMARK, thread)).content
    assert (world.history(thread), world.history(parent)) == ([REMARK], [])


async def test_a_slow_reply_shows_typing_and_then_an_apology(world):
    await world.mention(REMARK)
    await world.env.advance_time(1)
    assert world.requests("/typing")
    world.tick(seconds=31)
    await world.deliver()
    await world.settle()
    assert [post.content for post in world.posts()] == [APOLOGIES["late"]]


async def test_an_answer_that_waited_out_a_dead_bot_becomes_an_apology(world):
    await world.mention(REMARK)
    world.work()
    await world.restart()
    await world.wait(seconds=31)
    assert [post.content for post in world.posts()] == [APOLOGIES["late"]]


async def test_a_reply_sent_just_before_a_long_outage_is_not_followed_by_an_apology(world):
    await world.mention(REMARK)
    world.work()
    outbox = world.bot.context.store.outbox
    outbox.delivered = lambda *_, **__: None  # The bot dies between sending and recording it.
    await world.deliver()
    await world.restart()
    await world.wait(minutes=10)
    assert [post.content for post in world.posts()] == ["雑談1の1"]
    assert outbox.depth() == 0


async def test_a_503_delays_a_channels_replies_but_keeps_their_order_and_nonce(world):
    world.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    for _ in range(2):
        await world.mention(REMARK)
    await world.settle()
    assert [post.content for post in world.posts()] == ["雑談1の1", "雑談2の1"]
    assert len({request.json["nonce"] for request in world.requests("/messages")[:3]}) == 1


async def test_the_buttons_continue_an_answer_even_after_a_restart(world, news):
    answer = await world.ask("昨日のDeNAどうだった？")
    await world.restart()
    for label in ("ほかには", "くわしく"):
        await world.admin.click(answer, label=label)
        await world.settle()
    asked, more, detail = world.bot.context.store.history.entries(str(world.channel.id))
    assert more.turn.utterance.replying_to == detail.turn.utterance.replying_to == asked.turn.id
    assert more.result.reply.text != asked.result.reply.text
    assert [post.content.count("-# sample") > 0 for post in world.posts()] == [True] * 3


async def test_a_button_of_a_forgotten_answer_says_so_privately(world, news):
    answer = await world.ask(QUESTION)
    await world.fan.slash(world.channel, "forget")
    result = await world.fan.click(answer, label="ほかには")
    assert result.response.ephemeral
    assert "no longer remember" in result.response.content


async def test_a_burst_of_five_passes_and_the_rest_get_one_notice(world):
    for _ in range(9):
        await world.mention(REMARK)
    await world.settle()
    assert [post.content for post in world.posts()].count(say(None, "user_too_fast")) == 1
    assert len(world.history()) == 5
    world.clock.advance(seconds=3)
    assert (await world.ask(REMARK)).content.startswith("雑談")


@pytest.mark.parametrize(
    ("settings", "refusal"),
    [({"server_turns_per_minute": 4}, "server_too_fast"), ({"max_waiting_turns": 4}, "queue_is_full")],
)
async def test_a_busy_server_and_a_full_queue_are_refused_politely(world, refusal):
    await world.mention(REMARK)
    await world.mention(REMARK, by=world.admin)
    await world.settle()
    assert [post.content for post in world.posts()] == [say(None, refusal), "雑談1の1"]


async def test_no_request_is_made_where_the_bot_may_not_speak(world):
    muted = discord.PermissionOverwrite(send_messages=False)
    channel = world.guild.create_text_channel("muted", overwrites={world.bot.user: muted})
    await world.ask(REMARK, channel)
    assert world.requests("/messages") == world.requests("/typing") == []


async def test_a_reply_that_discord_refuses_is_dropped_and_the_channel_goes_on(world):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await world.ask(REMARK)
    assert (await world.ask(REMARK)).content == "雑談2の1"
    assert len(world.requests("/messages")) == 2


async def test_a_hostile_headline_stays_text(world, tmp_path):
    hostile = "@everyone **太字** [ここ](https://evil.invalid) <@1>"
    record = {
        "id": "1",
        "title": f"阪神が{hostile}でサヨナラ勝ち{'！' * 5000}",
        "body": "",
        "source": hostile,
        "url": "https://news.invalid/a>)[x](https://evil.invalid",
        "published": NOW.isoformat(),
    }
    (tmp_path / "news.jsonl").write_text(json.dumps(record))
    world.ingest(tmp_path / "news.jsonl")
    result = await world.fan.slash(world.channel, "news", about="阪神")
    await world.settle()
    content = result.response.content
    assert "(<https://news.invalid/a%3E%29%5Bx%5D%28https://evil.invalid>)" in content
    assert not any(markup in content for markup in ("@everyone", "**", "[ここ](", " <@1>"))
    assert len(content) <= 2000
