"""HTTP within limits, to public addresses unless the operator named the host."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

import aiohttp
from aiohttp.abc import AbstractResolver
from w3lib.encoding import html_to_unicode
from yarl import URL

from knowledge.feeds import limits
from knowledge.feeds.addresses import is_public
from knowledge.feeds.dates import parse_time
from knowledge.feeds.errors import FeedError
from knowledge.feeds.schedule import Validators
from knowledge.feeds.urls import web_url

ROBOT_NAME = "Gaiya"
USER_AGENT = f"{ROBOT_NAME}/{version('gaiya')} (self-hosted news reader for Discord)"

_REDIRECTS = {301, 302, 303, 307, 308}
_CAUSES = {401: "forbidden", 403: "forbidden", 404: "not_found", 410: "not_found", 429: "rate_limited"}
_REFUSED = errno.EADDRNOTAVAIL, "not a public address"


@dataclass(frozen=True)
class Network:
    """How fetches meet the world."""

    allows: Callable[[str], bool] = is_public
    resolver: AbstractResolver | None = None
    seconds: float = limits.SECONDS
    page_gap: float = 1  # Seconds between two pages from one host, unless its robots.txt asks for more.


@dataclass(frozen=True)
class Response:
    url: str  # After redirects.
    status: int
    headers: Mapping[str, str]
    body: bytes

    def text(self) -> str:
        return html_to_unicode(self.headers.get("Content-Type"), self.body)[1]


@dataclass(frozen=True)
class Fetcher:
    """Two pools of connections, so that one opened for the operator is never reused for a stranger's URL."""

    network: Network
    guarded: aiohttp.ClientSession
    unguarded: aiohttp.ClientSession

    async def get(
        self,
        url: str,
        *,
        trusted_host: str | None = None,
        validators: Validators | None = None,
        before_hop: Callable[[URL], Awaitable[None]] | None = None,
    ) -> Response:
        """Fetch `url`, or raise `FeedError`. Only `trusted_host` may be private, on the first hop or any other."""
        with _as_feed_errors(self.network.seconds):
            async with asyncio.timeout(self.network.seconds):
                target = _checked(url)
                for _ in range(limits.REDIRECTS + 1):
                    if before_hop:
                        await before_hop(target)
                    session = self.unguarded if target.host == trusted_host else self.guarded
                    async with session.get(target, headers=_conditions(validators), allow_redirects=False) as reply:
                        if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                            return await _read(reply, target)
                        target = _checked(reply.headers["Location"], base=str(target))
        raise FeedError("redirects", limits.REDIRECTS)


@asynccontextmanager
async def open_fetcher(network: Network) -> AsyncIterator[Fetcher]:
    async with _session(network, network.allows) as guarded, _session(network, lambda _: True) as unguarded:
        yield Fetcher(network, guarded, unguarded)


def _session(network: Network, allows: Callable[[str], bool]) -> aiohttp.ClientSession:
    # The check sits where the socket is made, after any name lookup: no spelling of a host, and no DNS answer that
    # changes between two lookups, can get round it.
    def open_socket(address: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, peer = address
        if not allows(str(peer[0])):
            raise OSError(*_REFUSED)
        return socket.socket(family, kind, protocol)

    connector = aiohttp.TCPConnector(resolver=network.resolver, socket_factory=open_socket)
    return aiohttp.ClientSession(
        connector=connector, headers={"User-Agent": USER_AGENT}, cookie_jar=aiohttp.DummyCookieJar()
    )


def _checked(url: str, base: str = "") -> URL:
    if (target := web_url(url, base)) is None:
        raise FeedError("bad_url")
    return target


def _conditions(validators: Validators | None) -> dict[str, str]:
    headers = {"If-None-Match": validators.etag, "If-Modified-Since": validators.modified} if validators else {}
    return {name: value for name, value in headers.items() if value}


async def _read(reply: aiohttp.ClientResponse, url: URL) -> Response:
    if reply.status >= 300 and reply.status != 304:
        wait = _seconds_to_wait(reply.headers.get("Retry-After", ""), reply.headers.get("Date", ""))
        raise FeedError(_CAUSES.get(reply.status, "site_error"), reply.status, retry_after=wait)
    body = bytearray()
    async for chunk in reply.content.iter_any():
        body += chunk
        if max(len(body), reply.content_length or 0) > limits.BYTES:
            raise FeedError("too_large", limits.BYTES // 1_000_000)
    return Response(str(url), reply.status, reply.headers, bytes(body))


def _seconds_to_wait(retry_after: str, date: str) -> float:
    """A date is measured on the site's own clock, which may differ from ours."""
    if retry_after.isdecimal():
        return float(retry_after)
    until = parse_time(retry_after)
    return (until - (parse_time(date) or datetime.now(UTC))).total_seconds() if until else 0


@contextmanager
def _as_feed_errors(seconds: float) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise FeedError("timeout", f"{seconds:g}") from None
    except aiohttp.ClientConnectorDNSError:
        raise FeedError("unknown_host") from None
    except aiohttp.ClientSSLError:
        raise FeedError("certificate") from None
    except ValueError:  # Among them aiohttp's InvalidURL, and a name that IDNA cannot encode.
        raise FeedError("bad_url") from None
    except (aiohttp.ClientError, OSError) as error:
        refused = isinstance(error, aiohttp.ClientConnectorError) and _REFUSED[1] in str(error.os_error)
        raise FeedError("private_address" if refused else "connection") from None
