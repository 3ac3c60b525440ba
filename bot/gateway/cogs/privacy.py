"""Forgetting: on request, and when a message, a channel or the bot's membership of a server is gone."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.gateway.context import Context
from bot.gateway.phrases import label, say
from bot.gateway.sender import tell


class Privacy(commands.Cog):
    def __init__(self, context: Context) -> None:
        self._client, self._store = context.client, context.store

    @app_commands.command(description=label("forget_command"))
    async def forget(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer(ephemeral=True)
        count = await self._store.call(self._store.history.forget_user, str(interaction.user.id))
        await tell(interaction, say(interaction, "forgotten", count=count))

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._store.call(self._store.history.forget_messages, [str(event.message_id)])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._store.call(self._store.history.forget_messages, [str(message) for message in event.message_ids])

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._remove_channel(str(channel.guild.id), str(channel.id))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._remove_channel(str(event.guild_id), str(event.thread_id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._store.call(self._store.servers.joined, str(self._client.application_id), [str(guild.id)])

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """discord.py reports an outage as another event, so this one is a real removal."""
        await self._remove_server(str(guild.id))

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Catch up on the servers that removed the bot while it was away. Unavailable ones are still listed."""
        bot, present = str(self._client.application_id), {str(guild.id) for guild in self._client.guilds}
        await self._store.call(self._store.servers.joined, bot, present)
        known = await self._store.call(self._store.servers.joined_by, bot)
        for server in known - {str(guild.id) for guild in self._client.guilds}:
            await self._remove_server(server)

    async def _remove_channel(self, server: str, channel: str) -> None:
        await self._store.change(server, self._store.servers.remove_channel, server, channel)

    async def _remove_server(self, server: str) -> None:
        await self._store.change(server, self._store.servers.remove, server)
