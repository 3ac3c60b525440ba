"""The gateway as a process: waits its turn, logs in, keeps the timers, and says plainly why it cannot."""

import asyncio
import ctypes
import logging
import platform
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

import discord
from redis import Redis

from bot.gateway.client import Gaiya
from bot.gateway.sender import DROPPED
from bot.gateway.store import OUTAGES
from knowledge.errors import GaiyaError, UnavailableError
from workers.settings import Settings
from workers.store.presence import GATEWAY
from workers.timers import Timers

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=5)
TICK_SECONDS = 1.0
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # From malloc.h.
AUTHENTICATION_FAILED, FATAL_CLOSE_CODES = 4004, range(4010, 4015)


class Service:
    def __init__(self, settings: Settings, redis: Redis) -> None:
        self._token = settings.require_token()
        self._bot = Gaiya(settings, redis)
        self._presence, self._clock = self._bot.context.store.presence, self._bot.context.clock
        self._timers = Timers(redis)
        self._connected = False
        self._bot.add_listener(self._on_connect, "on_connect")
        self._bot.add_listener(self._on_connect, "on_resumed")
        self._bot.add_listener(self._on_disconnect, "on_disconnect")

    async def run(self) -> None:
        """Serve until SIGINT or SIGTERM."""
        _limit_fragmentation()
        serving = asyncio.create_task(self._serve())
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, serving.cancel)
        try:
            with suppress(asyncio.CancelledError), explained_failures():
                await serving
        finally:
            await self._bot.courier.finish(2)
            await self._bot.close()
            with suppress(*OUTAGES):
                self._presence.release(GATEWAY)
                self._presence.leave()

    async def _serve(self) -> None:
        await self._wait_for_lease()
        tasks = [asyncio.create_task(self._keep_time())]
        try:
            await self._bot.login(self._token)
            tasks += [asyncio.create_task(self._bot.connect()), asyncio.create_task(self._bot.courier.run())]
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()

    async def _wait_for_lease(self) -> None:
        """A second copy never logs in, and so never posts, while the first is alive."""
        announced = False
        while not self._presence.hold(GATEWAY, LEASE):
            if not announced:
                log.warning("Another copy of the bot holds this store; standing by to take over.")
            announced = True
            self._presence.beat(GATEWAY, "standby", self._clock())
            await asyncio.sleep(0.25)

    async def _keep_time(self) -> None:
        while True:
            with suppress(*OUTAGES):
                await asyncio.to_thread(self._tick)
            await asyncio.sleep(TICK_SECONDS)

    def _tick(self) -> None:
        if not self._presence.hold(GATEWAY, LEASE):
            raise UnavailableError("Another copy of the bot has taken over this store.")
        if self._bot.user:
            self._presence.beat(GATEWAY, "connected" if self._connected else "disconnected", self._clock())
            # While disconnected, the bot cannot tell a quiet channel from one that it cannot hear.
            self._timers.tick(self._clock(), idle_news=self._connected)

    async def _on_connect(self) -> None:
        self._connected = True
        log.info("Connected to Discord as %s.", self._bot.user)

    async def _on_disconnect(self) -> None:
        self._connected = False


def _limit_fragmentation() -> None:
    """Each read of a socket briefly takes 256 KB. Left to glibc, that grows the heap by 350 bytes a turn."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 64 * 1024)
        mallopt(M_ARENA_MAX, 1)


@contextmanager
def explained_failures() -> Iterator[None]:
    """Turn discord.py's reasons for not connecting into advice."""
    wrong_token = GaiyaError(
        "Discord rejected DISCORD_TOKEN; reset the token in the Developer Portal and copy it again."
    )
    try:
        yield
    except discord.LoginFailure:
        raise wrong_token from None
    except discord.PrivilegedIntentsRequired:
        raise GaiyaError("GAIYA_MESSAGE_CONTENT is on, but that intent is off in the Developer Portal.") from None
    except discord.ConnectionClosed as error:
        if error.code == AUTHENTICATION_FAILED:
            raise wrong_token from None
        kind = GaiyaError if error.code in FATAL_CLOSE_CODES else UnavailableError
        raise kind(f"Discord closed the connection with code {error.code}.") from None
    except (discord.HTTPException, discord.GatewayNotFound, *DROPPED) as error:
        raise UnavailableError(f"Cannot reach Discord ({type(error).__name__}); check the network.") from None


async def identify(token: str) -> int:
    """Return the application's id, by the REST API alone, which costs none of the day's logins."""
    with explained_failures():
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            assert client.application_id is not None
            return client.application_id
