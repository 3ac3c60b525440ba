"""`gaiya generate`: small talk without Redis or Discord."""

import sys
from typing import Annotated

import typer


def generate(
    lines: Annotated[list[str] | None, typer.Argument(help="What to reply to. [default: standard input]")] = None,
) -> None:
    """Print one line of small talk for each input line, as the bot would send it."""
    from knowledge.domain.pack import load_pack
    from models.talk.talker import Prompt
    from workers.settings import load_settings
    from workers.small_talk import load_talker

    settings = load_settings()
    talker = load_talker(settings, load_pack(settings.domain, settings.domain_extra))
    for line in lines or (raw.decode("utf-8-sig") for raw in sys.stdin.buffer):
        typer.echo(talker.reply([Prompt(line)])[0])
