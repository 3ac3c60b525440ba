"""The real client on the simulator, with a real Redis, the real dialogue and a clock that the test moves."""

from functools import cache

import discord
import pytest

from bot.gateway.client import Gaiya
from knowledge.domain.pack import load_pack
from knowledge.sample import SAMPLE_NEWS
from tests.fakes import FakeClock, FakeTalker, run_jobs
from workers import jobs
from workers.desk import TurnDesk
from workers.ingestion import Ingestion
from workers.settings import Settings
from workers.timers import Timers

pack = cache(load_pack)


class World:
    """One server with a fan and an admin. Workers and timers run only when a test says so."""

    def __init__(self, env, redis, clock, settings):
        self.env, self.redis, self.clock, self.settings, self.talker = env, redis, clock, settings, FakeTalker()
        self.desk = TurnDesk(redis, pack("npb"), self.talker, device="cpu", clock=clock)
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.fan = self.guild.add_member(env.create_user("fan"))
        admins = self.guild.create_role("admins", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.guild.add_member(env.create_user("admin"), roles=[admins])

    @property
    def bot(self):
        return self.env.bot

    def work(self):
        jobs.turn_desk.set(self.desk)
        self.desk.catch_up()
        run_jobs(self.redis, "turns")
        assert self.bot.context.store.queues.failures() == []

    async def deliver(self):
        await self.bot.courier.collect()
        await self.bot.courier.finish(10)
        await self.env.settle()

    async def settle(self):
        self.work()
        await self.deliver()

    def tick(self, **span):
        self.clock.advance(**span)
        Timers(self.redis).tick(self.clock(), idle_news=True)

    async def wait(self, **span):
        self.tick(**span)
        await self.settle()

    async def mention(self, text, channel=None, by=None):
        return await (by or self.fan).send(channel or self.channel, f"{self.bot.user.mention} {text}")

    async def ask(self, text, channel=None, by=None):
        await self.mention(text, channel, by)
        await self.settle()
        return (channel or self.channel).last_message

    async def command(self, name, channel=None, **options):
        """Run an admin's command and return its reply, which must be private."""
        result = await self.admin.slash(channel or self.channel, f"gaiya {name}", **options)
        assert result.response.ephemeral
        return result.response.content

    def posts(self, channel=None):
        return [message for message in (channel or self.channel).history() if message.author == self.bot.user]

    def requests(self, ending):
        return [entry for entry in self.env.http_requests if entry.method != "GET" and entry.path.endswith(ending)]

    def history(self, channel=None):
        return [
            e.turn.utterance.text for e in self.bot.context.store.history.entries(str((channel or self.channel).id))
        ]

    def thread(self, parent=None):
        parent = parent or self.channel
        self.env.backend.create_thread(parent.id, "thread", self.fan.id)
        return parent.threads[-1]

    def ingest(self, path=SAMPLE_NEWS):
        Ingestion(self.redis, self.settings).ingest(str(path), self.clock())

    async def restart(self):
        await self.env.restart_bot(Gaiya(self.settings, self.redis, self.clock))


@pytest.fixture
def settings():
    """A test that needs others parametrizes this name."""
    return {}


@pytest.fixture
def simcord_bot(redis, settings):
    return Gaiya(Settings(**settings), redis, FakeClock())


@pytest.fixture
async def world(simcord_env, redis):
    context = simcord_env.bot.context
    made = World(simcord_env, redis, context.clock, context.settings)
    await simcord_env.settle()
    return made


@pytest.fixture
def news(world):
    world.ingest()
