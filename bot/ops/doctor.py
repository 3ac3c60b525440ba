"""Checks of everything that Gaiya needs, each with its remedy."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from bot.gateway.service import identify
from knowledge.domain.pack import load_pack
from knowledge.errors import GaiyaError
from models.errors import ModelError
from workers.clock import system_clock
from workers.settings import Settings, load_settings
from workers.status import Status, read_status
from workers.store.connection import open_store

OLDEST_REDIS = (6, 2)  # RQ's own limit.


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "warn", "FAIL"]
    subject: str
    text: str


def examine() -> Iterator[Finding]:
    try:
        settings = load_settings()
    except GaiyaError as error:
        yield Finding("FAIL", "settings", str(error))
        return
    checks: dict[str, Callable[[Settings], Iterator[Finding]]] = {
        "settings": _check_settings,
        "redis": _check_store,
        "weights": _check_weights,
        "device": _check_device,
        "token": _check_token,
    }
    for subject, check in checks.items():
        try:
            yield from check(settings)
        except (GaiyaError, ModelError, OSError) as error:
            yield Finding("FAIL", subject, str(error))


def _check_settings(settings: Settings) -> Iterator[Finding]:
    settings.check_web()
    pack = load_pack(settings.domain, settings.domain_extra)
    yield Finding(
        "ok", "settings", f"The {pack.name} pack has {len(pack.teams)} teams and {len(pack.players)} players."
    )


def _check_store(settings: Settings) -> Iterator[Finding]:
    with open_store(settings) as redis:
        info, status = redis.info(), read_status(redis, system_clock())
    version = str(info["redis_version"])
    if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
        yield Finding("FAIL", "redis", f"Version {version} is too old; install 6.2 or later.")
    elif info.get("maxmemory") and str(info.get("maxmemory_policy")) != "noeviction":
        yield Finding("warn", "redis", "It may drop keys when full; set maxmemory-policy to noeviction.")
    elif not info.get("aof_enabled"):
        yield Finding("warn", "redis", "A crash would lose recent turns and settings; set appendonly to yes.")
    else:
        yield Finding("ok", "redis", f"Version {version}, persistent, using {info['used_memory_human']}.")
    yield from _check_workers(status)
    yield from _check_feeds(status)


def _check_workers(status: Status) -> Iterator[Finding]:
    for problem in status.problems:
        yield Finding("warn", "workers", f"{problem} Start `gaiya run`, or read its log if it is running.")
    if failed := sum(queue.failed for queue in status.queues):
        yield Finding("warn", "workers", f"{failed} jobs have failed; see `gaiya jobs list`.")
    if not status.problems:
        yield Finding(
            "ok", "workers", f"{sum(w.alive for w in status.workers)} are alive, and the gateway is connected."
        )


def _check_feeds(status: Status) -> Iterator[Finding]:
    failing = [feed for feed in status.feeds if feed.last_error]
    for feed in failing:
        yield Finding("warn", "feeds", f"{feed.url}: {feed.last_error} It is retried; replace it if that lasts.")
    if not status.feeds:
        yield Finding("warn", "feeds", "None is followed yet; start `gaiya run`, and check GAIYA_FEEDS.")
    elif not failing:
        yield Finding("ok", "feeds", f"{len(status.feeds)} followed, with {status.articles} articles stored.")


def _check_weights(settings: Settings) -> Iterator[Finding]:
    from models.talk.talker import Prompt, Talker  # Torch takes seconds, so the quick checks are printed first.
    from workers.device import choose_device

    line = Talker.load(settings.talk_weights, choose_device("cpu")).reply([Prompt("今日はいい天気ですね")])[0]
    yield Finding("ok", "weights", f"The generator loads, and says {line}")


def _check_device(settings: Settings) -> Iterator[Finding]:
    from workers.device import choose_device

    yield Finding("ok", "device", f"Workers on this machine use {choose_device(settings.device)}.")


def _check_token(settings: Settings) -> Iterator[Finding]:
    application = asyncio.run(identify(settings.require_token()))
    yield Finding("ok", "token", f"Discord accepts it, for application {application}.")
