import pytest

from workers.store.idle import IdleTimers


@pytest.fixture
async def following(world, news):
    await world.command("setup", teams="阪神")


async def test_a_quiet_channel_gets_one_cited_item_about_its_team_without_a_notification(world, following):
    await world.wait(minutes=9)
    assert world.posts() == []
    await world.wait(minutes=1)
    await world.wait(minutes=1)
    [post] = world.posts()
    assert "阪神" in post.content
    assert "-# sample 7/5" in post.content
    assert post.flags.silent
    assert "Last news post" in await world.command("why")


async def test_a_post_can_be_followed_up(world, following):
    await world.wait(minutes=10)
    await world.ask("他には？")
    post, more = world.bot.context.store.history.entries(str(world.channel.id))
    assert more.result.outcome == "answer"
    assert more.result.reply.sources[0].published.date() == post.result.reply.sources[0].published.date()
    assert more.result.reply.text not in post.result.reply.text


async def test_nothing_is_posted_unless_an_admin_opts_in(world, news):
    await world.ask("昨日の阪神どうだった？")
    await world.wait(minutes=60)
    assert len(world.posts()) == 1
    assert "posts are off" in await world.command("why")


async def test_nothing_is_posted_without_news(world):
    await world.command("setup")
    await world.wait(minutes=10)
    assert world.posts() == []
    assert "fresh news" in await world.command("why")


async def test_a_backlog_is_never_announced(world):
    world.clock.advance(hours=12)
    world.ingest()
    await world.command("setup")
    await world.wait(minutes=10)
    assert world.posts() == []


async def test_any_human_message_puts_the_post_off_and_the_timer_survives_a_restart(world, following):
    await world.wait(minutes=9)
    await world.fan.send(world.channel, "Botには見えない発言")
    await world.restart()
    await world.wait(minutes=9)
    assert world.posts() == []
    await world.wait(minutes=1)
    assert len(world.posts()) == 1


async def test_a_post_is_dropped_if_somebody_speaks_first_and_is_offered_again_later(world, following):
    world.tick(minutes=10)
    world.work()
    await world.fan.send(world.channel, "あ")
    await world.deliver()
    assert world.posts() == world.history() == []
    await world.wait(minutes=10)
    assert len(world.posts()) == 1


async def test_posts_never_repeat_and_stop_at_the_daily_cap(world, news):
    await world.command("channel", idle=True, idle_minutes=1, daily_cap=3)
    for _ in range(8):
        await world.wait(minutes=6)
    assert len({post.content for post in world.posts()}) == len(world.posts()) == 3
    await world.fan.send(world.channel, "あ")
    await world.wait(minutes=2)
    assert "cap is reached" in await world.command("why")


async def test_nothing_is_posted_in_the_quiet_hours(world, following):
    await world.wait(hours=3)
    assert world.posts() == []
    assert "quiet hours" in await world.command("why")


async def test_a_thread_does_not_inherit_idle_news(world, following):
    thread = world.thread()
    await world.fan.send(thread, "あ")
    await world.command("channel", thread, spoilers=True)
    await world.wait(minutes=10)
    assert world.posts(thread) == []


async def test_a_refusal_suspends_the_channel_until_somebody_speaks(world, following):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50001)
    await world.wait(minutes=10)
    await world.wait(minutes=30)
    assert len(world.requests("/messages")) == 1
    assert "refused" in await world.command("why")
    assert IdleTimers(world.redis).told(str(world.channel.id)) == set()
    await world.fan.send(world.channel, "あ")
    await world.wait(minutes=10)
    assert len(world.posts()) == 1
