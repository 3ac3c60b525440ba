"""The `/gaiya` group, for those who may manage the server. Every reply is private."""

from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands
from msgspec.structs import replace

from bot.gateway import accounts
from bot.gateway.cogs.feeds import FeedCommands
from bot.gateway.context import Context
from bot.gateway.markup import lines, plain, timestamp
from bot.gateway.names import Names
from bot.gateway.phrases import label, say
from bot.gateway.places import can_speak_in, place_of
from bot.gateway.sender import tell
from workers.records import ChannelSettings
from workers.status import read_status

MODES = [app_commands.Choice(name=label(f"mode_{mode}"), value=mode) for mode in ("off", "mentions", "all")]


@app_commands.guild_only()
@app_commands.default_permissions(manage_guild=True)
class AdminCommands(commands.GroupCog, group_name="gaiya", group_description=label("gaiya_command")):
    """Discord enforces who may use these, so that a server can also hand them to a role of its own choice."""

    def __init__(self, context: Context) -> None:
        self._context, self._store, self._names = context, context.store, Names(context.pack)
        assert self.app_command is not None
        self.app_command.add_command(FeedCommands(context))

    @app_commands.command(description=label("setup_command"))
    @app_commands.describe(teams=label("setup_teams"))
    async def setup(self, interaction: discord.Interaction, teams: Range[str, 1, 200] | None = None) -> None:
        ids, unknown = self._names.find_teams(teams or "")
        if unknown:
            known = "、".join(team.name for team in self._context.pack.teams)
            await tell(
                interaction, say(interaction, "unknown_team", word=plain(unknown[0], 40), known=plain(known, 1000))
            )
            return
        old = await self._store.settings(place_of(interaction))
        await self._save(
            interaction, replace(old, teams=ids, idle=True, mode="mentions" if old.mode == "off" else old.mode)
        )

    @setup.autocomplete("teams")
    async def _complete_teams(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return self._names.complete_teams(typed)

    @app_commands.command(description=label("channel_command"))
    @app_commands.describe(
        **{name: label(f"channel_{name}") for name in ChannelSettings.__struct_fields__ if name != "teams"}
    )
    @app_commands.choices(mode=MODES)
    async def channel(
        self,
        interaction: discord.Interaction,
        mode: str | None = None,
        idle: bool | None = None,
        idle_minutes: Range[int, 1, 1440] | None = None,
        quiet_from: Range[int, 0, 23] | None = None,
        quiet_until: Range[int, 0, 23] | None = None,
        daily_cap: Range[int, 1, 24] | None = None,
        spoilers: bool | None = None,
        small_talk: bool | None = None,
    ) -> None:
        """The options are named after the fields of `ChannelSettings`; those left out stay as they are."""
        if mode == "all" and not self._context.settings.message_content:
            await tell(interaction, say(interaction, "needs_intent"))
            return
        changes: dict[str, Any] = dict(iter(interaction.namespace))
        settings = replace(await self._own_settings(interaction), **changes)
        await (self._save if changes else self._show)(interaction, settings)

    @app_commands.command(description=label("reset_command"))
    async def reset(self, interaction: discord.Interaction) -> None:
        server, channel = str(interaction.guild_id), str(interaction.channel_id)
        await self._store.change(server, self._store.servers.reset_channel, server, channel)
        await tell(interaction, say(interaction, "was_reset"))

    @app_commands.command(description=label("status_command"))
    async def status(self, interaction: discord.Interaction) -> None:
        channels = await self._store.channels(str(interaction.guild_id))
        rows = [
            accounts.channel_row(interaction, channel, settings, self._names) for channel, settings in channels.items()
        ]
        here = accounts.settings(interaction, await self._own_settings(interaction), self._names)
        await tell(interaction, lines([*here, "", say(interaction, "configured", count=len(rows)), *rows]))

    @app_commands.command(description=label("doctor_command"))
    async def doctor(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer(ephemeral=True)
        store = self._store
        status = await store.call(read_status, store.redis, self._context.clock())
        feeds = await store.call(store.feeds.states, str(interaction.guild_id))
        settings, hears_all = await store.settings(place_of(interaction)), self._context.settings.message_content
        await tell(interaction, lines(accounts.diagnosis(interaction, settings, status, feeds, hears_all=hears_all)))

    @app_commands.command(description=label("why_command"))
    async def why(self, interaction: discord.Interaction) -> None:
        store, channel = self._store, str(interaction.channel_id)
        entries, state = await store.call(store.history.entries, channel), await store.call(store.idle.state, channel)
        idle = accounts.idle_prospects(interaction, await self._own_settings(interaction), state, self._context.clock())
        await tell(interaction, lines([*accounts.last_choices(interaction, entries), idle]))

    @app_commands.command(description=label("reports_command"))
    @app_commands.describe(clear=label("reports_clear"))
    async def reports(self, interaction: discord.Interaction, clear: bool = False) -> None:
        reports = await self._store.call(self._store.servers.reports, str(interaction.guild_id))
        if clear:
            await self._store.call(self._store.servers.clear_reports, str(interaction.guild_id))
        heading = say(interaction, "reports_cleared" if clear else "reports", count=len(reports))
        await tell(interaction, lines([heading, *(f"- {link} {timestamp(time)}" for link, time in reports)]))

    async def _own_settings(self, interaction: discord.Interaction) -> ChannelSettings:
        """A thread takes everything from its parent but idle news, which needs its own opt-in."""
        place = place_of(interaction)
        settings = await self._store.settings(place)
        return (
            settings
            if place.channel in await self._store.channels(str(place.server))
            else replace(settings, idle=False)
        )

    async def _save(self, interaction: discord.Interaction, settings: ChannelSettings) -> None:
        server, channel = str(interaction.guild_id), str(interaction.channel_id)
        await self._store.change(
            server, self._store.servers.configure, server, channel, settings, self._context.clock()
        )
        await self._show(interaction, settings)

    async def _show(self, interaction: discord.Interaction, settings: ChannelSettings) -> None:
        warning = [] if can_speak_in(interaction.channel) else [say(interaction, "cannot_speak")]
        await tell(interaction, lines([*accounts.settings(interaction, settings, self._names), *warning]))
