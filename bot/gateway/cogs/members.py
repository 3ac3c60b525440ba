"""The commands that every member can use."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.gateway.cogs.chat import readable, voice_of
from bot.gateway.context import Context
from bot.gateway.names import Names
from bot.gateway.phrases import label, say
from bot.gateway.sender import tell
from workers.records import MAX_TEXT_CHARS


class MemberCommands(commands.Cog):
    def __init__(self, context: Context) -> None:
        self._context, self._store, self._names = context, context.store, Names(context.pack)
        # Message actions cannot be declared in a cog's body.
        report = app_commands.ContextMenu(name=label("report_action"), callback=self.report)
        report.guild_only = True
        context.client.tree.add_command(report)
        context.client.tree.add_command(app_commands.ContextMenu(name=label("ask_action"), callback=self.ask_message))

    @app_commands.command(description=label("ask_command"))
    @app_commands.describe(question=label("ask_question"))
    async def ask(self, interaction: discord.Interaction, question: app_commands.Range[str, 1, MAX_TEXT_CHARS]) -> None:
        await self._context.intake.take_interaction(interaction, readable(question))

    @app_commands.command(description=label("news_command"))
    @app_commands.describe(about=label("news_about"))
    async def news(self, interaction: discord.Interaction, about: app_commands.Range[str, 1, 50] | None = None) -> None:
        await self._context.intake.take_interaction(interaction, readable(about or ""), headlines=True)

    @news.autocomplete("about")
    async def _complete_name(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return self._names.complete(typed)

    @app_commands.command(description=label("help_command"))
    async def help(self, interaction: discord.Interaction) -> None:
        await tell(interaction, say(interaction, "help"))

    async def ask_message(self, interaction: discord.Interaction, message: discord.Message) -> None:
        """Only one's own: asking stores the words, and the bot stores only what their author addressed to it."""
        if message.author != interaction.user:
            await tell(interaction, say(interaction, "not_your_message"))
        else:
            await self._context.intake.take_interaction(
                interaction, readable(message.content), audio=voice_of(message), origin=str(message.id)
            )

    async def report(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if message.author != interaction.client.user:
            await tell(interaction, say(interaction, "not_our_message"))
            return
        await self._store.call(
            self._store.servers.report, str(interaction.guild_id), message.jump_url, self._context.clock()
        )
        await tell(interaction, say(interaction, "reported"))
