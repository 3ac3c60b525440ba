"""`gaiya generate`: small talk without Redis or Discord."""

import sys
from typing import Annotated

import typer


def generate(
    lines: Annotated[list[str] | None, typer.Argument(help="What to reply to. [default: standard input]")] = None,
) -> None:
    """Print one line of small talk for each input line, as the bot would send it."""
    from knowledge.domain.pack import load_pack
    from knowledge.errors import GaiyaError
    from models.talk.talker import Prompt, Talker
    from workers.device import choose_device
    from workers.settings import load_settings

    settings = load_settings()
    names = load_pack(settings.domain, settings.domain_extra).names.keys()
    talker = Talker.load(settings.talk_weights, choose_device(settings.device), names=names)
    try:
        for line in lines or (raw.decode("utf-8-sig") for raw in sys.stdin.buffer):
            typer.echo(talker.reply([Prompt(line)])[0])
    except UnicodeDecodeError:
        raise GaiyaError("The input is not UTF-8; save it again as UTF-8.") from None
