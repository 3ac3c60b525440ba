"""The Discord client: its cogs, its slash commands and its one error handler."""

import hashlib
import json
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands
from redis import Redis

from bot.gateway import accounts
from bot.gateway.cogs.admin import AdminCommands
from bot.gateway.cogs.chat import Chat
from bot.gateway.cogs.members import MemberCommands
from bot.gateway.cogs.privacy import Privacy
from bot.gateway.context import Context
from bot.gateway.courier import Courier
from bot.gateway.intake import Intake
from bot.gateway.phrases import Translator, say
from bot.gateway.sender import Sender, tell
from bot.gateway.store import OUTAGES, Store
from knowledge.domain.pack import load_pack
from knowledge.feeds.errors import FeedError
from workers.clock import Clock, system_clock
from workers.settings import Settings
from workers.store import keys

log = logging.getLogger(__name__)


class Gaiya(commands.Bot):
    def __init__(self, settings: Settings, redis: Redis, clock: Clock = system_clock) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True, messages=True, message_content=settings.message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,  # discord.py would otherwise keep the last thousand messages in memory.
        )
        store, sender = Store(redis), Sender(self)
        pack = load_pack(settings.domain, settings.domain_extra)
        self.context = Context(self, settings, pack, store, Intake(store, sender, settings, clock), clock)
        self.courier = Courier(store, sender, clock)
        self.tree.error(self._on_command_error)

    async def setup_hook(self) -> None:
        for cog in (Chat, MemberCommands, AdminCommands, Privacy):
            await self.add_cog(cog(self.context))
        translator = Translator()
        await self.tree.set_translator(translator)
        await self._sync_commands(translator)

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for."""

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        log.exception("Handling %s failed.", event_method)

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        cause = error.__cause__ or error
        if isinstance(cause, FeedError):
            text = accounts.cause(interaction, cause.failure)
        else:
            log.error("A command failed.", exc_info=cause)
            text = say(interaction, "store_is_down" if isinstance(cause, OUTAGES) else "failed")
        with suppress(discord.HTTPException):
            await tell(interaction, text)

    async def _sync_commands(self, translator: Translator) -> None:
        """Discord limits how often commands may be sent, so they are sent only when they have changed."""
        definitions = [
            await command.get_translated_payload(self.tree, translator) for command in self.tree.get_commands()
        ]
        digest = hashlib.sha256(json.dumps(definitions, sort_keys=True).encode()).digest()
        store, application = self.context.store, str(self.application_id)
        if await store.call(store.redis.hget, keys.COMMANDS, application) != digest:
            await self.tree.sync()
            await store.call(store.redis.hset, keys.COMMANDS, application, digest)
