"""The entry point: gathers the commands and turns expected failures into one line of advice."""

import importlib
import importlib.util
import sys

import typer

from bot.cli import operate, parts

app = typer.Typer(
    help="Gaiya, a Discord bot for Japanese baseball fans.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for _function in (parts.run, parts.chat, parts.bot, parts.worker, parts.web):
    app.command()(_function)
for _name in ("ask", "parse", "generate", "ingest", "reanalyse", "train", "domain"):
    if importlib.util.find_spec(f"bot.cli.{_name}"):
        _command = getattr(importlib.import_module(f"bot.cli.{_name}"), _name)
        app.add_typer(_command, name=_name) if isinstance(_command, typer.Typer) else app.command()(_command)
for _operation in (operate.status, operate.doctor, operate.invite, operate.backup, operate.restore, operate.alive):
    app.command()(_operation)
app.add_typer(operate.jobs, name="jobs")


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
