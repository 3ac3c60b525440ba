"""Starts Gaiya's parts on one machine, for Discord or for a terminal."""

import atexit
import importlib.util
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from redis import Redis

from bot.terminal import TerminalChat, converse
from knowledge.domain.pack import load_pack
from knowledge.sample import SAMPLE_NEWS, SAMPLE_TIME
from workers.clock import system_clock
from workers.settings import Settings
from workers.store.connection import connect
from workers.store.presence import Presence
from workers.store.server import shared_server
from workers.supervisor import Child, Supervisor, gaiya_command

# Discord resets a token after 1,000 logins in a day. One in two minutes stays under that.
LONGEST_LOGIN_WAIT_SECONDS = 120.0
VOICE_MODULES = ("faster_whisper", "transformers")
DEMO_NOTE = (
    "デモです。ニュースはサンプル記事（モデルが書いたもの）で、いまは2026年7月5日23時59分という設定です。\n"
    "例:「昨日のDeNA何点取った？」「他には？」「おはよー」　終わるには Ctrl-D"
)


def run_everything(settings: Settings) -> None:
    """Run until a signal comes or an essential part gives up."""
    # Checked here first, so that a mistake is told once and costs no login.
    settings.require_token()
    settings.check_web()
    load_pack(settings.domain, settings.domain_extra)
    with _supervised(settings, {}) as (_, supervisor):
        supervisor.children += [_worker("turns") for _ in range(settings.turn_workers)]
        supervisor.children += [_worker("feeds")]
        supervisor.children += [Child("bot", gaiya_command("bot"), longest_wait=LONGEST_LOGIN_WAIT_SECONDS)]
        if settings.voice_model != "off" and all(map(importlib.util.find_spec, VOICE_MODULES)):
            supervisor.children += [_worker("voice")]
        if settings.web_port:
            supervisor.children += [Child("status page", gaiya_command("web"), essential=False)]
        while True:
            supervisor.tend()
            time.sleep(0.25)


def run_chat(settings: Settings, *, demo: bool) -> None:
    """Chat on the operator's store, starting only the workers that it lacks, or on a throwaway one for the demo."""
    environment = {"GAIYA_LOG_LEVEL": "warning"}
    with ExitStack() as stack:
        if demo:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gaiya-demo-")))
            update = {"redis_url": None, "data_dir": folder, "domain": "npb", "domain_extra": None}
            settings = settings.model_copy(update=update)
            environment |= {"GAIYA_DOMAIN": "npb", "GAIYA_DOMAIN_EXTRA": ""}
        load_pack(settings.domain, settings.domain_extra)
        redis, supervisor = stack.enter_context(_supervised(settings, environment))
        queues = ["turns"] if demo else ["turns", "feeds"]
        supervisor.children += [_worker(queue) for queue in queues if not Presence(redis).has(queue, system_clock())]
        chat = stack.enter_context(TerminalChat(redis, supervisor, queue_limit=settings.max_waiting_turns))
        if demo:
            print(DEMO_NOTE, file=sys.stderr)
            _ingest_sample(redis, settings)
        chat.wait_for_worker()
        converse(chat, _line_reader(), (lambda: SAMPLE_TIME) if demo else system_clock)


@contextmanager
def _supervised(settings: Settings, environment: dict[str, str]) -> Iterator[tuple[Redis, Supervisor]]:
    with ExitStack() as stack:
        if settings.redis_url:
            server, url = None, settings.redis_url.get_secret_value()
        else:
            server = stack.enter_context(shared_server(settings.data_dir))
            url = server.url
        redis = stack.enter_context(connect(url))
        yield redis, stack.enter_context(Supervisor(redis, environment | {"REDIS_URL": url}, server))


def _worker(queue: str) -> Child:
    return Child(f"{queue} worker", gaiya_command("worker", "--queue", queue), essential=queue != "voice")


def _ingest_sample(redis: Redis, settings: Settings) -> None:
    from workers.ingestion import Ingestion  # It loads the analyser, which nothing else in this process needs.

    Ingestion(redis, settings).ingest(str(SAMPLE_NEWS), SAMPLE_TIME)


def _line_reader() -> Callable[[], str]:
    if not sys.stdin.isatty():
        return input
    with suppress(ImportError):
        importlib.import_module("readline")  # Lets `input` edit wide characters rightly.
    atexit.register(print)  # Ctrl-C and Ctrl-D leave the cursor after the prompt.
    return lambda: input("> ")
