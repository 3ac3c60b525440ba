"""Discord's channels as Gaiya's places, and what the bot may do in them."""

import discord

from workers.records import Place

# All that the bot ever needs. It sends no embeds and reads no member list.
LEAST_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, read_message_history=True
)


def place_of(event: discord.Message | discord.Interaction) -> Place:
    channel = event.channel
    assert channel is not None  # Only an autocomplete outside any channel has none.
    server = event.guild_id if isinstance(event, discord.Interaction) else event.guild and event.guild.id
    parent = str(channel.parent_id) if isinstance(channel, discord.Thread) else None
    return Place(str(channel.id), str(server) if server else None, parent)


def lacking(permissions: discord.Permissions) -> list[str]:
    return [name for name, needed in LEAST_PERMISSIONS if needed and not getattr(permissions, name)]


def permissions_in(channel: object) -> discord.Permissions:
    """Return the bot's permissions. Where they cannot be known, as in a direct message, Discord will say."""
    if isinstance(channel, discord.abc.GuildChannel) or (isinstance(channel, discord.Thread) and channel.parent):
        return channel.permissions_for(channel.guild.me)
    return LEAST_PERMISSIONS


def can_speak_in(channel: object) -> bool:
    """Checked before each request, since Discord blocks an address that collects too many refusals."""
    permissions = permissions_in(channel)
    may_send = (
        permissions.send_messages_in_threads if isinstance(channel, discord.Thread) else permissions.send_messages
    )
    return permissions.view_channel and may_send
