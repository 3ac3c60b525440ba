"""The one module that sends to Discord."""

import asyncio
import hashlib
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord.http import Route

from bot.gateway import markup
from bot.gateway.places import can_speak_in, permissions_in
from workers.records import Result, Turn

FOLLOW_UPS = {"more": ("ほかには", "他には？"), "detail": ("くわしく", "詳しく")}  # Label, and what it asks.
UNKNOWN_MESSAGE = 10008
TYPING_AFTER_SECONDS = 0.25  # Most replies come sooner, and need not spend a request on it.
TYPING_EVERY_SECONDS = 8.0
TYPING_ROUNDS = 4  # To the deadline.
DROPPED = (aiohttp.ClientError, OSError, TimeoutError)


class RefusedError(Exception):
    """Discord will not take this message, however often it is sent."""


class PassingError(Exception):
    """The message may or may not have arrived. Sending it again is safe, thanks to its nonce."""


class Sender:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._typing: dict[str, asyncio.Task[None]] = {}

    async def send(self, turn: Turn, result: Result) -> str | None:
        """Show a reply, and return its message's id if it is known."""
        self.stop_typing(turn.id)
        content, view = markup.render(turn, result), _buttons(turn.id) if result.reply.sources else None
        try:
            if turn.interaction_token:
                return await self._finish_interaction(turn.interaction_token, content, view)
            reply_to = None if turn.task == "idle" else int(turn.id)
            return await self._post(int(turn.place.channel), content, turn.id, reply_to, view=view)
        except discord.HTTPException as error:
            if error.status >= 500 or error.status == 429:
                raise PassingError from error
            if error.code == UNKNOWN_MESSAGE:  # Our nonce names a message that was sent, then deleted.
                return None
            raise RefusedError(f"{error.status}/{error.code}") from error
        except DROPPED as error:
            raise PassingError from error

    async def find_reply(self, turn: Turn) -> str | None:
        """Look for our reply to a message, for when its nonce is too old to stop a second one."""
        channel = self._client.get_partial_messageable(int(turn.place.channel))
        try:
            async for message in channel.history(after=discord.Object(int(turn.id)), limit=100):
                if (
                    message.author == self._client.user
                    and message.reference
                    and message.reference.message_id == int(turn.id)
                ):
                    return str(message.id)
        except (discord.DiscordServerError, *DROPPED) as error:
            raise PassingError from error
        except discord.HTTPException:
            return None
        return None

    async def notify(self, message: discord.Message, text: str) -> None:
        """Tell someone why their message was not taken. It shares the nonce of the reply that it stands for."""
        with suppress(RefusedError, discord.HTTPException, *DROPPED):
            await self._post(message.channel.id, text, str(message.id), message.id)

    def start_typing(self, turn: Turn) -> None:
        self.stop_typing(turn.id)
        self._typing[turn.id] = asyncio.create_task(self._type(turn))

    def stop_typing(self, turn_id: str) -> None:
        if task := self._typing.pop(turn_id, None):
            task.cancel()

    async def _type(self, turn: Turn) -> None:
        await asyncio.sleep(TYPING_AFTER_SECONDS)
        for _ in range(TYPING_ROUNDS):
            with suppress(discord.HTTPException, *DROPPED):
                await self._client.get_partial_messageable(int(turn.place.channel)).typing()
            await asyncio.sleep(TYPING_EVERY_SECONDS)
        del self._typing[turn.id]

    async def _post(
        self, channel_id: int, content: str, item: str, reply_to: int | None, view: discord.ui.View | None = None
    ) -> str:
        known = self._client.get_channel(channel_id)
        if not can_speak_in(known):
            raise RefusedError("missing permission")
        options: dict[str, Any] = {"view": view}
        if reply_to and permissions_in(known).read_message_history:
            options["reference"] = discord.MessageReference(
                message_id=reply_to, channel_id=channel_id, fail_if_not_exists=False
            )
        nonce = hashlib.sha256(f"{channel_id}/{item}".encode()).hexdigest()[:25]
        channel = self._client.get_partial_messageable(channel_id)
        message = await channel.send(content, nonce=nonce, suppress_embeds=True, silent=reply_to is None, **options)
        return str(message.id)

    async def _finish_interaction(self, token: str, content: str, view: discord.ui.View | None) -> str:
        """Fill in a deferred response by its token alone, since the `Interaction` does not survive a restart."""
        path = "/webhooks/{webhook_id}/{webhook_token}/messages/@original"
        route = Route("PATCH", path, webhook_id=self._client.application_id, webhook_token=token)
        body = {
            "content": content,
            "components": view.to_components() if view else [],
            "allowed_mentions": discord.AllowedMentions.none().to_dict(),
        }
        return str((await self._client.http.request(route, json=body))["id"])


async def tell(interaction: discord.Interaction, text: str, *, file: discord.File | None = None) -> None:
    """Answer a command privately, or fill in its deferred response."""
    files = [file] if file else []
    if interaction.response.is_done():
        await interaction.edit_original_response(content=text, attachments=files)
    else:
        await interaction.response.send_message(text, files=files, ephemeral=True, suppress_embeds=True)


def _buttons(turn_id: str) -> discord.ui.View:
    """The custom ids say everything, so no view is kept in memory and the buttons outlive a restart."""
    view = discord.ui.View(timeout=None)
    for action, (label, _) in FOLLOW_UPS.items():
        view.add_item(discord.ui.Button(label=label, custom_id=f"gaiya:{action}:{turn_id}"))
    view.stop()
    return view
