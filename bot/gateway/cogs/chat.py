"""Messages: mentions, replies, direct messages, and the buttons under an answer."""

import asyncio
import re
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.gateway.context import Context
from bot.gateway.phrases import say
from bot.gateway.places import can_speak_in, place_of
from bot.gateway.sender import FOLLOW_UPS, tell

# Mentions and custom emoji are ids that mean nothing to the dialogue, and that need not be stored.
_DISCORD_MARKUP = re.compile(r"<(?:@[!&]?|#|a?:\w+:)\d+>")


class Chat(commands.Cog):
    def __init__(self, context: Context) -> None:
        self._context, self._store, self._intake = context, context.store, context.intake
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.webhook_id or message.is_system():
            return
        # discord.py runs each event as a task. The lock, taken before any other wait, keeps a channel's order.
        async with self._locks.setdefault(message.channel.id, asyncio.Lock()):
            place = place_of(message)
            await self._intake.note_activity(place)
            mode = (await self._store.settings(place)).mode
            text, audio = readable(message.content), voice_of(message)
            is_for_us = self._is_addressed(message) or (mode == "all" and bool(text))
            if is_for_us and mode != "off" and can_speak_in(message.channel):
                await self._intake.take_message(message, text, replying_to=await self._thread_of(message), audio=audio)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        match str(dict(interaction.data or {}).get("custom_id")).split(":"):
            case ["gaiya", action, turn_id] if action in FOLLOW_UPS:
                if await self._store.call(self._store.history.remembers, turn_id):
                    await self._intake.take_interaction(interaction, FOLLOW_UPS[action][1], replying_to=turn_id)
                else:
                    await tell(interaction, say(interaction, "too_old"))

    def _is_addressed(self, message: discord.Message) -> bool:
        """People often mention the bot's role by mistake. That arrives empty, and earns a hint."""
        if message.guild is None:
            return True
        me, role = self._context.client.user, message.guild.self_role
        return me in message.mentions or role in message.role_mentions or self._answers_us(message)

    def _answers_us(self, message: discord.Message) -> bool:
        quoted = message.reference and message.reference.resolved
        return isinstance(quoted, discord.Message) and quoted.author == self._context.client.user

    async def _thread_of(self, message: discord.Message) -> str | None:
        if message.reference and self._answers_us(message):
            return await self._store.call(self._store.history.turn_behind, str(message.reference.message_id))
        return None


def readable(content: str) -> str:
    return _DISCORD_MARKUP.sub(" ", content).strip()


def voice_of(message: discord.Message) -> discord.Attachment | None:
    return next((attachment for attachment in message.attachments if attachment.is_voice_message()), None)
