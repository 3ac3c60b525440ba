"""`gaiya reanalyse`: bring the stored news up to this release's analysis."""

import typer

from bot.cli.ingest import progress_bar


def reanalyse() -> None:
    """Analyse all stored articles again, after an upgrade or a change to the domain pack."""
    from knowledge.errors import GaiyaError
    from workers.ingestion import Ingestion
    from workers.settings import load_settings
    from workers.store.connection import open_store

    settings = load_settings()
    with open_store(settings) as redis, progress_bar("Analysing") as progress:
        counts = Ingestion(redis, settings).reanalyse(progress)
    typer.echo(f"Analysed {counts.total():,} articles; {counts['changed']:,} changed.", err=True)
    if counts["failed"]:
        raise GaiyaError(f"{counts['failed']:,} could not be analysed, and are kept as they were.")
