"""The read-only status server: the page, `/metrics` and `/healthz`."""

import asyncio
import hmac
from base64 import b64decode
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from redis import Redis, RedisError

from bot.ops.page import STATIC, render_page
from bot.ops.prometheus import StatusCollector
from bot.ops.tables import headline
from knowledge.errors import GaiyaError
from workers.clock import Clock, system_clock
from workers.settings import LOOPBACK, Settings
from workers.status import Status, read_status
from workers.store import metrics

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class StatusSite:
    def __init__(self, redis: Redis, token: str | None, clock: Clock = system_clock) -> None:
        self._redis, self._token, self._clock = redis, token, clock

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guard])
        routes = [web.get("/", self._page), web.get("/metrics", self._metrics), web.get("/healthz", self._health)]
        app.add_routes([*routes, web.static("/static", STATIC)])
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if self._token is None and request.url.host not in LOOPBACK:
            # Any site can point its own name at this machine's loopback address, and then read the page.
            raise web.HTTPForbidden(text="Open this page as localhost, or set GAIYA_WEB_TOKEN.\n")
        if self._token and not hmac.compare_digest(_offered_token(request), self._token.encode()):
            raise web.HTTPUnauthorized(headers={"WWW-Authenticate": 'Basic realm="Gaiya"'})
        try:
            response = await handler(request)
        except RedisError:
            raise web.HTTPServiceUnavailable(text="Redis does not answer.\n") from None
        response.headers.update(HEADERS)
        return response

    async def _status(self) -> Status:
        return await asyncio.to_thread(read_status, self._redis, self._clock())

    async def _page(self, _: web.Request) -> web.Response:
        return web.Response(text=render_page(await self._status()), content_type="text/html")

    async def _metrics(self, _: web.Request) -> web.Response:
        collector = StatusCollector(await self._status(), await asyncio.to_thread(metrics.totals, self._redis))
        return web.Response(body=generate_latest(collector), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _health(self, _: web.Request) -> web.Response:
        status = await self._status()
        return web.Response(text=headline(status) + "\n", status=503 if status.problems else 200)


def _offered_token(request: web.Request) -> bytes:
    """Prometheus sends a bearer token. A browser asks for a name, which is ignored, and a password."""
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        return b64decode(credentials).partition(b":")[2] if scheme.lower() == "basic" else credentials.encode()
    return b""


def serve(redis: Redis, settings: Settings) -> None:
    if not settings.web_port:
        raise GaiyaError("GAIYA_WEB_PORT is 0, which turns the status page off.")
    site = StatusSite(redis, settings.web_token.get_secret_value() if settings.web_token else None)
    try:
        web.run_app(site.application(), host=settings.web_host, port=settings.web_port, print=None, access_log=None)
    except OSError as error:
        place = f"{settings.web_host}:{settings.web_port}"
        raise GaiyaError(f"The status page cannot listen on {place} ({error.strerror}); set GAIYA_WEB_PORT.") from None
