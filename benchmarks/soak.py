"""Steady traffic for a long time, watching the memory of every process and of Redis."""

import asyncio
import random
import time

import typer

from benchmarks.rig.stack import NO_RATE_LIMITS, Stack, running_stack, sample_week
from benchmarks.rig.traffic import layout, line

SAMPLES = 10
MOST_GROWTH = 0.03  # Over the second half. In the first, histories and caches are still filling.


def megabytes(stack: Stack) -> dict[str, float]:
    sizes = {name: stack.parts(name)[0].memory_info().rss for name in ("bot", "turns", "feeds", "redis")}
    sizes["supervisor"] = stack.parts("bot")[0].parents()[0].memory_info().rss
    sizes["redis data"] = stack.redis.info("memory")["used_memory"]
    return {name: size / 1e6 for name, size in sizes.items()}


async def soak(minutes: float, rate: float, channels: int) -> list[dict[str, float]]:
    chance, samples, turns = random.Random(1), [], 0
    async with running_stack(layout(channels), sample_week(), NO_RATE_LIMITS | {"GAIYA_POLL_MINUTES": "0.2"}) as stack:
        await stack.until_ready()
        start = time.monotonic()
        for sample in range(1, SAMPLES + 1):
            while (elapsed := time.monotonic() - start) < minutes * 60 * sample / SAMPLES:
                await asyncio.sleep(turns / rate - elapsed)
                channel = chance.choice(stack.discord.channels)
                await stack.discord.mention(channel, line(chance), user=channel + chance.randrange(3))
                turns += 1
            samples.append(megabytes(stack))
            sizes = "  ".join(f"{name} {size:.1f}" for name, size in samples[-1].items())
            print(f"{elapsed / 60:4.1f} min, {len(stack.discord.posts):6} replies, MB: {sizes}", flush=True)
    return samples


def main(minutes: float = 20, rate: float = 10, channels: int = 40) -> None:
    """Exits with 1 if anything grows by more than 3% over the second half."""
    samples = asyncio.run(soak(minutes, rate, channels))
    growth = {name: size / samples[SAMPLES // 2 - 1][name] - 1 for name, size in samples[-1].items()}
    print("Growth over the second half:", ", ".join(f"{name} {share:+.1%}" for name, share in growth.items()))
    raise typer.Exit(int(max(growth.values()) > MOST_GROWTH))
