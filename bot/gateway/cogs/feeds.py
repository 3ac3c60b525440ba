"""`/gaiya feed`: the feeds that serve one server only."""

import asyncio
import io
from typing import Any

import discord
import msgspec
from discord import app_commands
from discord.app_commands import Range

from bot.gateway import accounts
from bot.gateway.context import Context
from bot.gateway.markup import lines, plain
from bot.gateway.phrases import label, say
from bot.gateway.sender import tell
from knowledge.feeds import limits
from knowledge.feeds.errors import Failure, FeedError
from knowledge.feeds.opml import read_opml, write_opml
from knowledge.feeds.schedule import FeedState
from knowledge.feeds.urls import admin_url
from workers.queues import PREVIEW_FEED

PREVIEW_SECONDS = 120
PREVIEW_POLL_SECONDS = 0.2


class FeedCommands(app_commands.Group):
    """A `FeedError` is left to the client's error handler, which words it in the admin's language."""

    def __init__(self, context: Context) -> None:
        super().__init__(name="feed", description=label("feed_command"))
        self._store, self._clock = context.store, context.clock

    @app_commands.command(description=label("feed_add_command"))
    @app_commands.describe(url=label("feed_url"))
    async def add(self, interaction: discord.Interaction, url: Range[str, 1, limits.URL_LENGTH]) -> None:
        address = admin_url(url)
        await interaction.response.defer(ephemeral=True)
        if (preview := await self._preview(address)) is None:
            await tell(interaction, say(interaction, "feed_check_is_late"))
            return
        await self._store.call(self._store.feeds.add, str(interaction.guild_id), preview["url"], self._clock())
        heading = say(interaction, "feed_added", title=plain(preview["title"] or preview["url"], 100))
        headlines = [f"- {plain(headline, 100)}" for headline in preview["headlines"]]
        await tell(interaction, lines([heading, *(headlines or [say(interaction, "feed_is_off_domain")])]))

    @app_commands.command(description=label("feed_remove_command"))
    @app_commands.describe(url=label("feed_url"))
    async def remove(self, interaction: discord.Interaction, url: Range[str, 1, limits.URL_LENGTH]) -> None:
        # A choice's value is too short for some addresses, so completion gives the feed's name instead.
        address = next((feed.url for feed in await self._feeds(interaction) if feed.feed == url), url)
        removed = await self._store.call(self._store.feeds.remove, str(interaction.guild_id), address)
        await tell(interaction, say(interaction, "feed_removed" if removed else "feed_unknown"))

    @remove.autocomplete("url")
    async def _complete_feed(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        feeds = await self._feeds(interaction)
        return [app_commands.Choice(name=feed.label[:100], value=feed.feed) for feed in feeds if typed in feed.label]

    @app_commands.command(name="list", description=label("feed_list_command"))
    async def list_feeds(self, interaction: discord.Interaction) -> None:
        rows = [accounts.feed_row(interaction, feed) for feed in await self._feeds(interaction)]
        await tell(interaction, lines([say(interaction, "feeds", count=len(rows)), *rows]))

    @app_commands.command(name="import", description=label("feed_import_command"))
    @app_commands.describe(file=label("feed_file"))
    async def import_feeds(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        if file.size > limits.OPML_BYTES:
            raise FeedError("too_large", limits.OPML_BYTES // 1_000_000)
        await interaction.response.defer(ephemeral=True)
        urls, refused = await asyncio.to_thread(read_opml, await file.read())
        notes = [
            say(interaction, "feed_line_refused", line=n, why=accounts.cause(interaction, why)) for n, why in refused
        ]
        added = 0
        try:
            for url in urls:
                added += await self._store.call(self._store.feeds.add, str(interaction.guild_id), url, self._clock())
        except FeedError as error:
            notes.insert(0, accounts.cause(interaction, error.failure))
        await tell(interaction, lines([say(interaction, "feeds_imported", count=added), *notes]))

    @app_commands.command(description=label("feed_export_command"))
    async def export(self, interaction: discord.Interaction) -> None:
        feeds = await self._feeds(interaction)
        file = discord.File(io.BytesIO(write_opml(feeds)), "gaiya-feeds.opml")
        await tell(interaction, say(interaction, "feeds", count=len(feeds)), file=file)

    async def _feeds(self, interaction: discord.Interaction) -> list[FeedState]:
        return await self._store.call(self._store.feeds.states, str(interaction.guild_id))

    async def _preview(self, url: str) -> dict[str, Any] | None:
        """Have a feed worker fetch the address, so that the gateway never reads what a stranger serves."""
        job = await self._store.call(self._store.queues.enqueue, PREVIEW_FEED, url, at_front=True)
        for _ in range(int(PREVIEW_SECONDS / PREVIEW_POLL_SECONDS)):
            if result := await self._store.call(job.latest_result):
                if result.return_value and "cause" in result.return_value:
                    failure = msgspec.convert(result.return_value, Failure)
                    raise FeedError(failure.cause, failure.detail)
                return result.return_value
            await asyncio.sleep(PREVIEW_POLL_SECONDS)
        await self._store.call(job.delete)
        return None
