"""The commands that keep running: `run`, `chat`, `bot`, `worker` and `web`."""

import signal
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from workers.settings import Settings

GOING_LIVE = (
    "No DISCORD_TOKEN is set, so this is the demo. To go live, make a bot at "
    "https://discord.com/developers/applications, put DISCORD_TOKEN=... in .env, and run `gaiya invite`."
)


class QueueChoice(StrEnum):
    TURNS = "turns"
    FEEDS = "feeds"
    VOICE = "voice"


def run() -> None:
    """Run everything on this machine. With no DISCORD_TOKEN, open the demo chat."""
    from bot.launch import run_chat, run_everything
    from workers.logs import start_logging
    from workers.settings import load_settings

    settings = load_settings()
    _stop_on_signals()
    start_logging("run", settings.log_level)
    if settings.discord_token:
        run_everything(settings)
    else:
        print(GOING_LIVE, file=sys.stderr)
        run_chat(settings, demo=True)


def chat(demo: Annotated[bool, typer.Option("--demo", help="Use sample news in a throwaway store.")] = False) -> None:
    """Chat in the terminal, through Redis and RQ, until the input ends."""
    from bot.launch import run_chat
    from workers.logs import start_logging
    from workers.settings import load_settings

    settings = load_settings()
    _stop_on_signals()
    start_logging("chat", settings.log_level)
    run_chat(settings, demo=demo)


def bot() -> None:
    """Run the Discord client alone."""
    import asyncio

    from bot.gateway.service import Service
    from workers.store.connection import open_store

    settings = _start_part("bot")
    settings.require_token()
    with open_store(settings) as redis:
        asyncio.run(Service(settings, redis).run())


def worker(queue: Annotated[QueueChoice, typer.Option(help="The one queue to serve.")] = QueueChoice.TURNS) -> None:
    """Run one worker."""
    from workers.store.connection import open_store
    from workers.worker import run_worker

    settings = _start_part(queue.value)
    with open_store(settings) as redis:
        run_worker(redis, queue.value, settings)


def web() -> None:
    """Serve the status page, /metrics and /healthz."""
    from bot.ops.web import serve
    from workers.store.connection import open_store

    settings = _start_part("web")
    settings.check_web()
    with open_store(settings) as redis:
        serve(redis, settings)


def _start_part(name: str) -> "Settings":
    from workers.logs import start_logging
    from workers.settings import load_settings
    from workers.supervisor import end_with_supervisor

    settings = load_settings()
    _stop_on_signals()
    start_logging(name, settings.log_level)
    end_with_supervisor()
    return settings


def _stop_on_signals() -> None:
    """Unwind on the first signal, and let no second one cut the cleaning up short."""
    numbers = [n for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) is not signal.SIG_IGN]

    def stop(*_: object) -> None:
        for number in numbers:
            signal.signal(number, lambda *_: None)
        sys.exit(0)

    for number in {*numbers, signal.SIGINT, signal.SIGTERM}:  # Only a hang-up may stay ignored, as under nohup.
        signal.signal(number, stop)
