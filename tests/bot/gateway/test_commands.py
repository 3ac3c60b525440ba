import asyncio
import string

import discord
import pytest
import simcord

from bot.gateway.cogs import feeds as feed_commands
from bot.gateway.markup import plain
from bot.gateway.phrases import PHRASES
from knowledge.feeds.errors import FeedError
from tests.fakes import run_jobs
from workers import jobs
from workers.ingestion import Preview
from workers.records import ChannelSettings
from workers.store.servers import Servers

QUESTION, REMARK = "昨日のDeNA何点取った？", "カレーが好きなんだよね"
FEED = "https://example.com/feed"


def stored(world):
    return Servers(world.redis).channels(str(world.guild.id)).get(str(world.channel.id))


async def test_ask_shows_the_question_and_is_finished_even_by_a_restarted_bot(world, news):
    result = await world.fan.slash(world.channel, "ask", question=QUESTION)
    await world.restart()
    await world.settle()
    question, answer, source = result.response.content.splitlines()
    assert (question, "DeNA" in answer, source[:9]) == (f"> {QUESTION}", True, "-# sample")


async def test_news_completes_names_and_tells_the_latest(world, news):
    for typed, expected in [("はんしん", "阪神"), ("近本", "近本光司"), ("ちかもと", "近本光司"), ("den", "DeNA")]:
        assert (await world.fan.autocomplete(world.channel, "news", "about", typed))[0]["value"] == expected
    result = await world.fan.slash(world.channel, "news", about="阪神")
    await world.settle()
    assert "阪神" in result.response.content
    assert "-# sample" in result.response.content


async def test_a_report_keeps_only_the_link(world):
    reply = await world.ask(REMARK)
    await world.fan.context_menu(world.channel, "Report this reply", reply)
    await world.fan.slash(world.channel, "forget")
    assert reply.jump_url in await world.command("reports", clear=True)
    assert reply.jump_url not in await world.command("reports")


async def test_message_actions_refuse_other_peoples_messages(world):
    message = await world.admin.send(world.channel, "ひみつ")
    for action, refusal in [("Report this reply", "not_our_message"), ("Ask Gaiya", "not_your_message")]:
        result = await world.fan.context_menu(world.channel, action, message)
        assert result.response.content == PHRASES[refusal]["en"]


async def test_a_member_cannot_use_the_admin_commands(world):
    with pytest.raises(simcord.SetupError):
        await world.fan.slash(world.channel, "gaiya setup")
    assert stored(world) is None
    assert "/forget" in (await world.fan.slash(world.channel, "help")).response.content


async def test_setup_takes_teams_by_any_of_their_names(world):
    assert "阪神、広島" in await world.command("setup", teams="タイガース, カープ")
    assert stored(world) == ChannelSettings(teams=("tigers", "carp"), idle=True)
    assert "no team called ヤンキース" in await world.command("setup", teams="阪神 ヤンキース")
    assert stored(world).teams == ("tigers", "carp")
    [choice] = await world.admin.autocomplete(world.channel, "gaiya setup", "teams", "阪神、ひろ")
    assert choice["value"] == "阪神、広島"


async def test_channel_changes_only_what_is_given_and_reset_undoes_it(world):
    await world.command("channel", idle_minutes=30, quiet_from=22)
    await world.command("channel", daily_cap=2, quiet_until=0)
    assert stored(world) == ChannelSettings(idle_minutes=30, quiet_from=22, quiet_until=0, daily_cap=2)
    assert f"<#{world.channel.id}>" in await world.command("status")
    await world.ask(REMARK)
    await world.command("reset")
    assert (stored(world), world.history()) == (None, [])


async def test_a_channel_that_is_off_answers_nothing(world):
    await world.command("channel", mode="off")
    await world.ask(REMARK)
    assert (await world.fan.slash(world.channel, "ask", question=REMARK)).response.ephemeral
    assert world.requests("/messages") == world.history() == []


@pytest.mark.parametrize("settings", [{"message_content": False}, {"message_content": True}])
async def test_answering_every_message_needs_the_operators_intent(world):
    intent = world.settings.message_content
    assert ("Message Content" in await world.command("channel", mode="all")) is not intent
    await world.fan.send(world.channel, REMARK)
    await world.settle()
    assert len(world.posts()) == intent


async def test_spoiler_tags_hide_the_result_but_not_the_source(world, news):
    await world.command("channel", spoilers=True)
    answer, source = (await world.ask(QUESTION)).content.splitlines()
    assert answer[:2] == answer[-2:] == "||"
    assert "||" not in source


async def test_doctor_names_what_is_missing_until_nothing_is(world):
    denied = discord.PermissionOverwrite(send_messages=False, read_message_history=False)
    muted = world.guild.create_text_channel("muted", overwrites={world.bot.user: denied})
    diagnosis = await world.command("doctor", muted)
    assert all(part in diagnosis for part in ("Send Messages, Read Message History", "No worker", "No news"))
    world.ingest()
    world.bot.context.store.presence.beat("turns", "cpu", world.clock())
    assert await world.command("doctor") == PHRASES["all_is_well"]["en"]


async def test_why_explains_the_last_answer(world, news):
    assert "said nothing" in await world.command("why")
    await world.ask(QUESTION)
    [entry] = world.bot.context.store.history.entries(str(world.channel.id))
    assert entry.result.reply.why
    assert entry.result.reply.sources[0].title.split()[0] in await world.command("why")


class FakeIngestion:
    def preview(self, url, now):
        if "broken" in url:
            raise FeedError("too_many_feeds", 7)
        return Preview(FEED, "@everyone 日報", ("**阪神**が連勝",), 1, 0)


async def add_feed(world, url, monkeypatch):
    """A feed worker does the preview while the command waits for it."""
    monkeypatch.setattr(feed_commands, "PREVIEW_POLL_SECONDS", 0.01)
    jobs.ingestion.set(FakeIngestion())

    async def work():
        while not world.bot.context.store.queues["feeds"].count:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        run_jobs(world.redis, "feeds")

    worker = asyncio.create_task(work())
    result = await world.admin.slash(world.channel, "gaiya feed add", url=url)
    await worker
    await world.env.advance_time(0.1)
    return result.response.content


async def test_feeds_are_previewed_listed_exported_and_removed(world, monkeypatch):
    preview = await add_feed(world, "https://example.com/", monkeypatch)
    assert r"\*\*阪神\*\*が連勝" in preview
    assert "@everyone" not in preview
    assert "example.com/feed" in await world.command("feed list")
    [file] = (await world.admin.slash(world.channel, "gaiya feed export")).response.attachments
    assert file.filename.endswith(".opml")
    [choice] = await world.admin.autocomplete(world.channel, "gaiya feed remove", "url", "exam")
    assert "Removed" in await world.command("feed remove", url=choice["value"])
    assert "no such feed" in await world.command("feed remove", url=FEED)


async def test_a_feed_that_cannot_be_read_is_not_added_and_the_cause_is_told(world, monkeypatch):
    assert await add_feed(world, "https://example.com/broken", monkeypatch) == str(FeedError("too_many_feeds", 7))
    assert world.bot.context.store.feeds.states() == []
    assert [type(error.__cause__) for error in world.env.errors] == [FeedError]


async def test_an_opml_import_names_bad_lines_and_keeps_the_rest(world):
    opml = f'<opml><body>\n<outline xmlUrl="{FEED}"/>\n<outline xmlUrl="ftp://example.com/"/>\n</body></opml>'
    reply = await world.command("feed import", file=("feeds.opml", opml.encode()))
    assert "Added feeds: 1" in reply
    assert "Line 3" in reply


async def test_commands_are_described_in_both_languages_and_sent_only_when_they_change(world):
    await world.restart()
    [request] = world.requests("/commands")
    described = [command for command in request.json if command["type"] == 1]
    while described:
        command = described.pop()
        assert 0 < len(command["description_localizations"]["ja"]) <= 100
        described += command.get("options", [])


async def test_a_japanese_user_is_answered_in_japanese(world, monkeypatch):
    parse = discord.Interaction._from_data
    monkeypatch.setattr(discord.Interaction, "_from_data", lambda self, data: parse(self, data | {"locale": "ja"}))
    assert "応援球団：全球団" in await world.command("setup")
    await world.ask(QUESTION)
    [entry] = world.bot.context.store.history.entries(str(world.channel.id))
    assert plain(entry.result.reply.why_ja, 500) + "\n" in await world.command("why")
    assert entry.result.reply.why_ja


def test_both_languages_fill_in_the_same_values():
    for phrase in PHRASES.values():
        english, japanese = (
            {field for _, field, *_ in string.Formatter().parse(phrase[key]) if field} for key in ("en", "ja")
        )
        assert english == japanese
