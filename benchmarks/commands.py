"""Each command as a user calls it, start-up included, and the operator's views at scale."""

import asyncio
import json
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Mapping
from datetime import timedelta
from pathlib import Path

import psutil
from aiohttp.test_utils import TestClient, TestServer
from redis import Redis

from bot.ops.web import StatusSite
from knowledge.sample import SAMPLE_NEWS
from workers.clock import system_clock
from workers.records import ChannelSettings
from workers.store.connection import connect
from workers.store.feeds import FeedStore
from workers.store.presence import Presence
from workers.store.server import managed_server
from workers.store.servers import Servers
from workers.supervisor import gaiya_command
from workers.timers import Timers

CHANNELS, FEEDS = 10_000, 200
QUESTION, REMARK = "昨日のDeNA何点取った？\n", "カレーが好きなんだよね\n"


def main(data: Path = Path("../shared")) -> None:
    """Times are by the wall clock: the median of three runs."""
    with tempfile.TemporaryDirectory() as folder, managed_server(Path(folder)) as url, connect(url) as redis:
        environment = os.environ | {"REDIS_URL": url, "GAIYA_FEEDS": "", "GAIYA_LOG_LEVEL": "warning"}
        _time_worker_start(redis, environment)
        for name, (words, text) in _commands(data).items():
            print(f"{name}: {_median_seconds(_runner(words, text, environment), 3):.2f} s", flush=True)
        _time_views(redis)


def _commands(data: Path) -> dict[str, tuple[list[str], str]]:
    archive, cases = data / "data/news/wikinews_baseball.jsonl", data / "qa/archive.cases.jsonl"
    bodies = [json.loads(line)["body"] for line in archive.read_text("utf-8").splitlines()]
    sentences = [sentence + "。\n" for body in bodies for sentence in body.replace("\n", "").split("。") if sentence]
    sample = ["--news", str(SAMPLE_NEWS), "--at", "2026-07-05T23:59"]
    return {
        "--help": (["--help"], ""),
        "status": (["status"], ""),
        "parse, 1 sentence": (["parse", "--json"], sentences[0]),
        "parse, 2,000 sentences": (["parse", "--json"], "".join(sentences[:2000])),
        "generate, 1 line": (["generate"], REMARK),
        "generate, 200 lines": (["generate"], "".join(sentence[:20] + "\n" for sentence in sentences[:200])),
        "ask, 40 articles": (["ask", QUESTION.strip(), *sample], ""),
        "ask, 170 cases on 266 articles": (["ask", "--news", str(archive), "--cases", str(cases)], ""),
        "ingest --dry-run, 266 articles": (["ingest", "--dry-run", "--json", str(archive)], ""),
        "chat --demo, 1 line": (["chat", "--demo"], QUESTION),
        "chat --demo, 200 lines": (["chat", "--demo"], QUESTION * 200),
    }


def _runner(words: list[str], text: str, environment: Mapping[str, str]) -> Callable[[], object]:
    return lambda: subprocess.run(
        gaiya_command(*words), input=text.encode(), env=environment, capture_output=True, check=True
    )


def _time_worker_start(redis: Redis, environment: Mapping[str, str]) -> None:
    start = time.perf_counter()
    with subprocess.Popen(gaiya_command("worker"), env=environment) as worker:
        while not Presence(redis).has("turns", system_clock()) and worker.poll() is None:
            time.sleep(0.02)
        megabytes = psutil.Process(worker.pid).memory_info().rss / 1e6
        print(f"a turn worker with no news: ready in {time.perf_counter() - start:.1f} s, {megabytes:.0f} MB")
        worker.terminate()


def _time_views(redis: Redis) -> None:
    now, servers, timers = system_clock(), Servers(redis), Timers(redis)
    for channel in range(CHANNELS):
        servers.configure(str(channel // 5), str(channel), ChannelSettings(idle=True), now + timedelta(hours=1))
    FeedStore(redis).set_operator_feeds([f"https://feed{number}.invalid/" for number in range(FEEDS)], now)
    sweep = _median_seconds(lambda: timers.sweep_idle(now), 200)
    print(f"idle sweep, {CHANNELS:,} channels, none due: {sweep * 1000:.2f} ms")
    asyncio.run(_time_pages(redis))


async def _time_pages(redis: Redis) -> None:
    async with TestClient(TestServer(StatusSite(redis, None).application())) as client:
        for path in ("/", "/metrics"):
            start = time.perf_counter()
            for _ in range(20):
                await (await client.get(path, raise_for_status=True)).read()
            print(f"GET {path}, {FEEDS} feeds: {(time.perf_counter() - start) / 20 * 1000:.1f} ms")


def _median_seconds(work: Callable[[], object], runs: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=runs))
