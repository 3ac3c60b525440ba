"""What every cog is given."""

from dataclasses import dataclass

from discord.ext import commands

from bot.gateway.intake import Intake
from bot.gateway.store import Store
from knowledge.domain.pack import Pack
from workers.clock import Clock
from workers.settings import Settings


@dataclass(frozen=True)
class Context:
    client: commands.Bot
    settings: Settings
    pack: Pack
    store: Store
    intake: Intake
    clock: Clock
