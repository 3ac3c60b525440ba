"""The entry point: gathers the commands and turns expected failures into one line of advice."""

import importlib
import importlib.util
import sys

import typer

app = typer.Typer(
    help="Gaiya, a Discord bot for Japanese baseball fans.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for _name in ("ask", "parse", "generate", "ingest", "reanalyse", "train", "domain"):
    if importlib.util.find_spec(f"bot.cli.{_name}"):
        _command = getattr(importlib.import_module(f"bot.cli.{_name}"), _name)
        app.add_typer(_command, name=_name) if isinstance(_command, typer.Typer) else app.command()(_command)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    from knowledge.errors import GaiyaError
    from models.errors import ModelError

    try:
        app()
    except (GaiyaError, ModelError) as error:
        sys.exit(f"gaiya: {error}")
    except OSError as error:
        sys.exit(f"gaiya: {error.filename}: {error.strerror}." if error.filename else f"gaiya: {error}")
