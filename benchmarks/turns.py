"""Turns through the real client, Redis and RQ, beside the same dialogue on RQ's default forking worker."""

import asyncio
import math
import random
import statistics
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import msgspec

from benchmarks.ingest import copy_of
from benchmarks.rig.stack import NO_RATE_LIMITS, Stack, freshened, running_stack
from benchmarks.rig.traffic import layout, question, remark
from benchmarks.scale_reports import STYLES, read_box_scores
from knowledge.articles import Article
from workers.store import keys
from workers.supervisor import gaiya_command

CHANNELS = 200
WORKERS = {
    "Gaiya": gaiya_command("worker"),
    "forking RQ": [sys.executable, str(Path(__file__).parent / "rig/forking_peer.py")],
}
Phrase = Callable[[random.Random], str]


@dataclass(frozen=True)
class Figures:
    message_ms: list[float]
    turns_per_second: float


def main(data: Path = Path("../shared"), imported: int = 10_000) -> None:
    """Times are by the wall clock, with the loopback Discord sharing the same cores, so run it on a quiet machine."""
    reports = [game.report(style) for game in read_box_scores(data / "data/npb") for style in range(STYLES)]
    asyncio.run(_measure(freshened(reports), imported))


async def _measure(reports: Sequence[Article], imported: int) -> None:
    async with running_stack(layout(CHANNELS), [], NO_RATE_LIMITS, gaiya_command("bot")) as stack:
        await stack.discord.online.wait()
        with stack.beside(_ingest_command(stack, reports)) as process:
            await asyncio.to_thread(process.wait)
        print(f"{stack.redis.hlen(keys.STORIES)} articles, {CHANNELS} channels")
        ours, peer = [await _time_worker(stack, name) for name in WORKERS]
        latency = statistics.median(peer.message_ms) / statistics.median(ours.message_ms)
        print(f"p50 {latency:.1f}x lower, throughput {ours.turns_per_second / peer.turns_per_second:.1f}x")
        with stack.beside(WORKERS["Gaiya"]):
            await _ask(stack, stack.discord.channels[0], "こんにちは")
            await _time_small_talk(stack)
            await _time_under_load(stack, _ingest_command(stack, map(copy_of, cycle(reports), range(imported))))
        bot = stack.parts("redis")[0].parents()[0]
        print(f"the bot after all this: {bot.memory_info().rss / 1e6:.0f} MB")


async def _time_worker(stack: Stack, name: str) -> Figures:
    discord, chance = stack.discord, random.Random(1)
    with stack.beside(WORKERS[name]):
        await _one_by_one(stack, question, random.Random(0), 20)
        messages = await _one_by_one(stack, question, chance, 300)
        commands = [
            await _timed(stack, discord.command(channel, "ask", question=question(chance)))
            for channel in discord.channels[:100]
        ]
        figures = Figures(messages, await _throughput(stack, question, discord.channels, rounds=5))
    print(f"{name}: message {_spread(messages)}; /ask {_spread(commands)}; {figures.turns_per_second:.0f} turns/s")
    return figures


async def _time_small_talk(stack: Stack) -> None:
    alone = await _one_by_one(stack, remark, random.Random(2), 100)
    rate = await _throughput(stack, remark, stack.discord.channels[:32], rounds=10)
    print(f"small talk: {_spread(alone)}; {rate:.0f} turns/s over 32 channels")


async def _time_under_load(stack: Stack, ingest: Sequence[str]) -> None:
    """Five news turns and five lines of small talk a second, at random moments, for as long as the import runs."""
    chance, channels = random.Random(3), cycle(stack.discord.channels)
    asked: dict[Phrase, list[asyncio.Task[float]]] = {question: [], remark: []}
    with stack.beside(ingest) as process:
        importing = asyncio.create_task(asyncio.to_thread(process.wait))
        while not importing.done():
            phrase = chance.choice(list(asked))
            asked[phrase].append(asyncio.create_task(_ask(stack, next(channels), phrase(chance))))
            await asyncio.sleep(chance.expovariate(10))
    news, _ = [await asyncio.gather(*tasks) for tasks in asked.values()]
    print(f"news beside small talk and an import, to {stack.redis.hlen(keys.STORIES)} articles: {_spread(news)}")


async def _one_by_one(stack: Stack, phrase: Phrase, chance: random.Random, turns: int) -> list[float]:
    return [await _ask(stack, channel, phrase(chance)) for channel in islice(cycle(stack.discord.channels), turns)]


async def _throughput(stack: Stack, phrase: Phrase, channels: Sequence[int], *, rounds: int) -> float:
    """Each channel asks again as soon as it is answered. An apology does not count."""

    async def converse(channel: int) -> int:
        chance = random.Random(channel)
        return sum([await _ask(stack, channel, phrase(chance)) < math.inf for _ in range(rounds)])

    start = time.perf_counter()
    answered = await asyncio.gather(*map(converse, channels))
    return sum(answered) / (time.perf_counter() - start)


async def _ask(stack: Stack, channel: int, text: str) -> float:
    return await _timed(stack, stack.discord.mention(channel, text, user=channel))


async def _timed(stack: Stack, sending: Awaitable[int]) -> float:
    start = time.perf_counter()
    post = await stack.discord.answer_to(await sending)
    return math.inf if post.is_apology else (post.at - start) * 1000


def _ingest_command(stack: Stack, articles: Iterable[Article]) -> list[str]:
    (stack.folder / "news.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(articles))
    return gaiya_command("ingest", "news.jsonl")


def _spread(milliseconds: Sequence[float]) -> str:
    cuts = statistics.quantiles(milliseconds, n=20)
    return f"p50 {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms"
