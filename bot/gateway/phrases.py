"""The interface's words, in Japanese and English. The words themselves are in `phrases.toml`."""

import tomllib
from pathlib import Path
from typing import Any

import discord
from discord import app_commands

PHRASES: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def language(interaction: discord.Interaction | None) -> str:
    """A plain message carries no locale, and is answered in Japanese like the rest of the chat."""
    return "ja" if interaction is None or interaction.locale is discord.Locale.japanese else "en"


def say(interaction: discord.Interaction | None, key: str, /, **values: Any) -> str:
    return PHRASES[key][language(interaction)].format(**values)


def label(key: str) -> app_commands.locale_str:
    """Return a name or description that Discord shows in each user's own language."""
    return app_commands.locale_str(PHRASES[key]["en"], ja=PHRASES[key]["ja"])


class Translator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        return string.extras.get("ja") if locale is discord.Locale.japanese else None
