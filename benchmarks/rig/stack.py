"""`gaiya run` as a separate process, with its own data folder, Discord and feed."""

import asyncio
import os
import re
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from unicodedata import normalize
from xml.sax.saxutils import escape

import psutil
from aiohttp import web
from msgspec.structs import replace
from redis import Redis, RedisError

from benchmarks.rig.loopback import TOKEN, LoopbackDiscord
from knowledge.articles import JAPAN, Article
from knowledge.feeds.sources import read_file
from knowledge.sample import SAMPLE_NEWS
from workers.clock import system_clock
from workers.status import read_status
from workers.store.server import Server
from workers.supervisor import gaiya_command

NO_RATE_LIMITS = {"GAIYA_USER_TURNS_PER_MINUTE": "1000000", "GAIYA_SERVER_TURNS_PER_MINUTE": "1000000"}


@dataclass(frozen=True)
class Stack:
    discord: LoopbackDiscord
    process: subprocess.Popen[bytes]
    redis: Redis
    folder: Path
    environment: Mapping[str, str]

    @property
    def log(self) -> str:
        return (self.folder / "gaiya.log").read_text("utf-8")

    def parts(self, last_word: str = "") -> list[psutil.Process]:
        """Return the live children of `gaiya run`: all, or `bot`, `turns`, `feeds`, `web` or `redis`."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error, IndexError):
                words = child.cmdline()
                if last_word in ("", words[-1]) or (last_word == "redis" and "-server" in words[0]):
                    found.append(child)
        return found

    @contextmanager
    def beside(self, command: Sequence[str]) -> Iterator[psutil.Process]:
        """Run one more process on the same store."""
        with (self.folder / "gaiya.log").open("ab") as log:
            process = _launch(command, self.environment, str(self.folder), log.fileno())
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()
            process.wait()

    async def until(self, condition: Callable[[], object], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while True:
            with suppress(RedisError):
                if condition():
                    return
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise TimeoutError(f"Gaiya did not get there. Its log ends:\n{self.log[-3000:]}")
            await asyncio.sleep(0.1)

    async def until_ready(self) -> None:
        """Wait until all parts are up and the feed is stored."""

        def ready() -> bool:
            status = read_status(self.redis, system_clock())
            return not status.problems and all(feed.last_success for feed in status.feeds)

        await self.until(ready)
        await asyncio.sleep(1.5)  # An idle turn worker looks for news once a second.


@asynccontextmanager
async def running_stack(
    servers: Mapping[int, list[int]],
    articles: Sequence[Article],
    settings: Mapping[str, str] | None = None,
    command: Sequence[str] = (),
) -> AsyncIterator[Stack]:
    """Run `command`, by default `gaiya run`, with `articles` as its one feed."""
    discord = LoopbackDiscord(servers)
    async with _serving(discord, articles) as address:
        with tempfile.TemporaryDirectory() as name, (Path(name) / "gaiya.log").open("ab") as log:
            environment = _environment(address, name) | dict(settings or {})
            process = _launch(command or gaiya_command("run"), environment, name, log.fileno())
            try:
                with Redis.from_url(Server(Path(name) / "redis").url) as redis:
                    yield Stack(discord, process, redis, Path(name), environment)
            finally:
                process.terminate()
                await asyncio.to_thread(process.wait)


def sample_week() -> list[Article]:
    return freshened(read_file(SAMPLE_NEWS, system_clock()).articles)


def freshened(articles: Sequence[Article]) -> list[Article]:
    """Move articles in time, keeping the gaps between them, so that the newest is half an hour old."""
    shift = system_clock() - timedelta(minutes=30) - max(article.published for article in articles)
    return [_moved(article, article.published + shift) for article in articles]


def _moved(article: Article, published: datetime) -> Article:
    """A report names its days, and the bot believes the text over the feed."""
    old, new = article.published.astimezone(JAPAN), published.astimezone(JAPAN)
    days = {f"{(old - timedelta(back)).day}日": f"{(new - timedelta(back)).day}日" for back in range(7)}

    def redated(text: str) -> str:
        return re.sub(r"\d+日", lambda day: days.get(day[0], day[0]), normalize("NFKC", text))

    return replace(article, title=redated(article.title), body=redated(article.body), published=published)


def _environment(address: str, folder: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GAIYA_", "REDIS_URL"))}
    return inherited | {
        "DISCORD_TOKEN": TOKEN,
        "GAIYA_DATA_DIR": folder,
        "GAIYA_FEEDS": f"http://{address}/feed",
        "GAIYA_WEB_PORT": "0",
        "GAIYA_VOICE_MODEL": "off",
        "LOOPBACK_DISCORD": address,
        "PYTHONPATH": str(Path(__file__).with_name("redirect")),
    }


def _launch(command: Sequence[str], environment: Mapping[str, str], folder: str, log: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, env=environment, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


@asynccontextmanager
async def _serving(discord: LoopbackDiscord, articles: Sequence[Article]) -> AsyncIterator[str]:
    async def feed(request: web.Request) -> web.Response:
        return web.Response(text=_rss(articles, f"http://{request.host}"), content_type="application/rss+xml")

    app = web.Application()
    app.add_routes([*discord.routes(), web.get("/feed", feed)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def _rss(articles: Sequence[Article], site: str) -> str:
    items = "".join(
        f"<item><guid>{escape(a.id)}</guid><link>{site}/news/{escape(a.id)}</link><title>{escape(a.title)}</title>"
        f"<pubDate>{format_datetime(a.published)}</pubDate><description>{escape(a.body)}</description></item>"
        for a in articles
    )
    return f'<rss version="2.0"><channel><title>外野日報</title>{items}</channel></rss>'
