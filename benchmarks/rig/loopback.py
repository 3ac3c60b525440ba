"""A Discord on loopback: login, the gateway with resumes, messages with nonces, commands, and its usual faults."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Literal

from aiohttp import web
from aiohttp.typedefs import Handler

from benchmarks.rig import payloads
from benchmarks.rig.payloads import BOT, BOT_ID, Json
from workers.records import APOLOGIES

TOKEN = "loopback.token.only"
Fault = Literal["429", "503", "drop before", "drop after"]
DISPATCH, HEARTBEAT, IDENTIFY, RESUME, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


@dataclass(frozen=True)
class Post:
    """A message that the bot made visible. `cause` is the message or interaction that it answers."""

    channel: int
    cause: int | None
    body: Json
    at: float

    @property
    def content(self) -> str:
        return str(self.body["content"])

    @property
    def is_apology(self) -> bool:
        return self.content.endswith(tuple(APOLOGIES.values()))


class LoopbackDiscord:
    def __init__(self, servers: Mapping[int, list[int]]) -> None:
        self.posts: list[Post] = []
        self.logins = self.resumes = 0
        self.online = asyncio.Event()
        self.next_fault: Callable[[], Fault | None] = lambda: None
        self._servers = servers
        self._server_of = {channel: server for server, channels in servers.items() for channel in channels}
        self._ids = count(10**17)
        self._socket: web.WebSocketResponse | None = None
        self._session: list[Json] = []
        self._by_nonce: dict[str, Json] = {}
        self._interaction_channels: dict[int, int] = {}
        self._answers: defaultdict[int | None, asyncio.Future[Post]] = defaultdict(asyncio.Future)

    @property
    def channels(self) -> list[int]:
        return list(self._server_of)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/gateway", self._gateway),
            web.get("/api/users/@me", self._login),
            web.get("/api/oauth2/applications/@me", _constant(payloads.APPLICATION)),
            web.put("/api/applications/{application}/commands", _constant([])),
            web.post("/api/channels/{channel}/typing", _constant({})),
            web.post("/api/channels/{channel}/messages", self._create_message),
            web.post("/api/interactions/{id}/{token}/callback", self._respond),
            web.patch("/api/webhooks/{application}/{id}/messages/@original", self._edit_response),
        ]

    async def mention(self, channel: int, text: str, *, user: int) -> int:
        """Have a fan mention the bot, and return the message's id."""
        message_id, author = next(self._ids), payloads.user(user)
        message = payloads.message(message_id, channel, author, f"<@{BOT_ID}> {text}")
        extras = {"guild_id": str(self._server_of[channel]), "member": payloads.member(author), "mentions": [BOT]}
        await self._dispatch("MESSAGE_CREATE", message | extras)
        return message_id

    async def command(self, channel: int, name: str, **options: object) -> int:
        interaction = next(self._ids)
        self._interaction_channels[interaction] = channel
        payload = payloads.command(interaction, self._server_of[channel], channel, name, options)
        await self._dispatch("INTERACTION_CREATE", payload)
        return interaction

    async def answer_to(self, cause: int | None, seconds: float = 40) -> Post:
        """Wait for the reply to a message or command or, with None, for the first post that replies to nothing."""
        post = await asyncio.wait_for(asyncio.shield(self._answers[cause]), seconds)
        del self._answers[cause]
        return post

    async def drop_gateway(self) -> None:
        """Close the connection in a way that allows a resume."""
        if self._socket is not None:
            await self._socket.close(code=4000)

    async def _login(self, request: web.Request) -> web.Response:
        right = request.headers.get("Authorization") == f"Bot {TOKEN}"
        return _json(BOT) if right else _json({"message": "401: Unauthorized", "code": 0}, 401)

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(timeout=0.5)
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._obey(socket, frame.json(), f"ws://{request.host}/gateway")
        if self._socket is socket:
            self._socket = None
            self.online.clear()
        return socket

    async def _obey(self, socket: web.WebSocketResponse, frame: Json, address: str) -> None:
        if frame["op"] == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif frame["op"] == IDENTIFY:  # A new session hears nothing of what the last one missed.
            self.logins, self._socket, self._session = self.logins + 1, socket, []
            servers = [{"id": str(server), "unavailable": True} for server in self._servers]
            ready = {"user": BOT, "guilds": servers, "session_id": str(self.logins), "resume_gateway_url": address}
            await self._dispatch("READY", ready | {"application": {"id": str(BOT_ID), "flags": 0}})
            for server, channels in self._servers.items():
                await self._dispatch("GUILD_CREATE", payloads.server(server, channels))
            self.online.set()
        elif frame["op"] == RESUME:
            sent = frame["d"]["seq"]
            while sent < len(self._session):
                await socket.send_json(self._session[sent])
                sent += 1
            self.resumes, self._socket = self.resumes + 1, socket
            await self._dispatch("RESUMED", {})
            self.online.set()

    async def _dispatch(self, event: str, data: Json) -> None:
        self._session.append({"op": DISPATCH, "t": event, "s": len(self._session) + 1, "d": data})
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_json(self._session[-1])

    async def _create_message(self, request: web.Request) -> web.Response:
        body, channel, fault = await request.json(), int(request.match_info["channel"]), self.next_fault()
        if fault == "429":
            return _json({"retry_after": 0.05, "global": False}, 429)
        if fault == "503":
            return _json({"message": "Service Unavailable"}, 503)
        if fault != "drop before" and body["nonce"] not in self._by_nonce:
            cause = body.get("message_reference", {}).get("message_id")
            self._by_nonce[body["nonce"]] = self._show(channel, cause and int(cause), body)
        if fault and request.transport:
            request.transport.abort()
        return _json(self._by_nonce.get(body["nonce"]))

    async def _respond(self, request: web.Request) -> web.Response:
        body, interaction = await request.json(), int(request.match_info["id"])
        if "content" in body.get("data", {}):
            self._show(self._interaction_channels[interaction], interaction, body["data"])
        return _json({"interaction": {"id": str(interaction), "type": 2}})

    async def _edit_response(self, request: web.Request) -> web.Response:
        interaction = int(request.match_info["id"])
        return _json(self._show(self._interaction_channels[interaction], interaction, await request.json()))

    def _show(self, channel: int, cause: int | None, body: Json) -> Json:
        self.posts.append(Post(channel, cause, body, time.perf_counter()))
        if not self._answers[cause].done():
            self._answers[cause].set_result(self.posts[-1])
        return payloads.message(next(self._ids), channel, BOT, body["content"])


def _json(value: object, status: int = 200) -> web.Response:
    # discord.py wants this exact content type, and takes a 429 without Via for a ban by Cloudflare.
    return web.Response(
        body=json.dumps(value).encode(),
        status=status,
        headers={"Content-Type": "application/json", "Via": "1.1 loopback"},
    )


def _constant(value: object) -> Handler:
    async def handle(_: web.Request) -> web.Response:
        return _json(value)

    return handle
