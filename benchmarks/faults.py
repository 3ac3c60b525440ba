"""A seeded fault run: turns flow through the real client while workers, the bot, Redis and Discord all fail."""

import asyncio
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, pairwise

import psutil
import typer

from benchmarks.rig.loopback import Fault, Post
from benchmarks.rig.stack import NO_RATE_LIMITS, Stack, running_stack, sample_week
from benchmarks.rig.traffic import layout, line
from workers.store import keys
from workers.store.script import KEEP_TURNS

SEND_FAULTS: tuple[Fault, ...] = ("429", "503", "drop before", "drop after")
SEND_FAULT_SHARE = 0.08
VICTIMS = ("turns", "gateway", "redis", "bot")


@dataclass(frozen=True)
class Count:
    """A message is accepted once it is in Redis. One that reaches a dying bot is not, and Discord never resends it."""

    sent: int
    accepted: int
    lost: int
    doubled: int
    out_of_order: int
    apologies: int
    faults: Counter[str]


async def run_faults(*, turns: int, channels: int, rate: float, kill_every: float, workers: int, seed: int) -> Count:
    if turns > channels * KEEP_TURNS:
        raise typer.BadParameter(f"Acceptance is read from the history, which keeps {KEEP_TURNS} turns a channel.")
    settings = NO_RATE_LIMITS | {"GAIYA_TURN_WORKERS": str(workers)}
    async with running_stack(layout(channels), sample_week(), settings) as stack:
        await stack.until_ready()
        faults, chance = Counter[str](), random.Random(seed)

        def next_fault() -> Fault | None:
            fault = chance.choice(SEND_FAULTS) if chance.random() < SEND_FAULT_SHARE else None
            faults.update([fault] if fault else [])
            return fault

        stack.discord.next_fault = next_fault
        killer = asyncio.create_task(_kill(stack, kill_every, random.Random(seed), faults))
        sent = await _talk(stack, turns, rate, random.Random(seed))
        killer.cancel()
        await stack.until_ready()
        await stack.until(lambda: not stack.redis.exists(keys.WAITING) and not stack.redis.xlen(keys.outbox("discord")))
        accepted = {message for message in sent if stack.redis.exists(keys.turn(str(message)))}
        return count(len(sent), accepted, stack.discord.posts, faults)


def count(sent: int, accepted: set[int], posts: Sequence[Post], faults: Counter[str]) -> Count:
    outcomes = Counter(post.cause for post in posts)
    orders = defaultdict(list)
    for post in posts:
        if post.cause in accepted:
            orders[post.channel].append(post.cause)
    return Count(
        sent,
        len(accepted),
        lost=len(accepted - outcomes.keys()),
        doubled=sum(times > 1 for times in outcomes.values()),
        out_of_order=sum(first > second for order in orders.values() for first, second in pairwise(order)),
        apologies=sum(post.is_apology for post in posts),
        faults=faults,
    )


async def _talk(stack: Stack, turns: int, rate: float, chance: random.Random) -> list[int]:
    """Channels take turns, in bursts, so that several of one channel's messages are in flight at once."""
    sent: list[int] = []
    for channel in cycle(stack.discord.channels):
        for _ in range(min(5, turns - len(sent))):
            await stack.discord.online.wait()
            sent.append(await stack.discord.mention(channel, line(chance), user=channel))
        if len(sent) == turns:
            break
        await asyncio.sleep(5 / rate)
    return sent


async def _kill(stack: Stack, every: float, chance: random.Random, faults: Counter[str]) -> None:
    for victim in cycle(VICTIMS):
        await asyncio.sleep(every * chance.uniform(0.5, 1.5))
        await stack.discord.online.wait()
        if victim == "gateway":
            await stack.discord.drop_gateway()
            faults["gateway dropped"] += 1
        elif parts := stack.parts(victim):
            with suppress(psutil.NoSuchProcess):
                chance.choice(parts).kill()
                faults[f"{victim} killed"] += 1


def main(turns: int = 2000, channels: int = 50, rate: float = 20, kill_every: float = 4, seed: int = 1) -> None:
    """Count lost, doubled and out-of-order replies. Exits with 1 unless all three are 0."""
    result = asyncio.run(
        run_faults(turns=turns, channels=channels, rate=rate, kill_every=kill_every, workers=2, seed=seed)
    )
    print(f"{result.sent} sent, {result.accepted} accepted, {result.apologies} answered with an apology")
    print(", ".join(f"{name}: {times}" for name, times in sorted(result.faults.items())))
    print(f"{result.lost} lost, {result.doubled} doubled, {result.out_of_order} out of order")
    raise typer.Exit(int(bool(result.lost or result.doubled or result.out_of_order)))
