"""The entry point: gathers the commands and turns expected failures into one line of advice."""

import sys
from collections.abc import Callable

import typer

from bot.cli import operate, parts
from bot.cli.ask import ask
from bot.cli.domain import domain
from bot.cli.generate import generate
from bot.cli.ingest import ingest
from bot.cli.parse import parse
from bot.cli.reanalyse import reanalyse
from bot.cli.train import train

app = typer.Typer(
    help="Gaiya, a Discord bot for Japanese baseball fans.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

COMMANDS: tuple[Callable[..., None], ...] = (
    *(parts.run, parts.chat, parts.bot, parts.worker, parts.web),
    *(ask, parse, generate, ingest, reanalyse),
    *(operate.status, operate.doctor, operate.invite, operate.backup, operate.restore, operate.alive),
)
for command in COMMANDS:
    app.command()(command)
for name, group in {"jobs": operate.jobs, "domain": domain, "train": train}.items():
    app.add_typer(group, name=name)


def main() -> None:
    try:
        app(prog_name="gaiya")
    except Exception as error:
        if (advice := _advise(error)) is None:
            raise
        line, status = advice
        if line:
            print(f"gaiya: {line}", file=sys.stderr)
        sys.exit(status)


def _advise(error: Exception) -> tuple[str, int] | None:
    """Return what to say about an expected failure, and the exit status that tells a supervisor what to do."""
    from redis import RedisError

    from knowledge.errors import GaiyaError, UnavailableError
    from models.errors import ModelError
    from workers.supervisor import HOPELESS, UNAVAILABLE, GaveUpError

    match error:
        case GaveUpError():
            return "", HOPELESS
        case UnavailableError():
            return str(error), UNAVAILABLE
        case RedisError():
            return f"Redis failed ({str(error).rstrip('.')}); check REDIS_URL and the server.", UNAVAILABLE
        case GaiyaError() | ModelError():
            return str(error), HOPELESS
        case UnicodeDecodeError():
            return "The input is not UTF-8 text; save it as UTF-8.", HOPELESS
        case OSError(filename=str(path)):
            return f"{path}: {error.strerror}.", HOPELESS
    return None
