"""`gaiya ingest`: import news once, for every server."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from knowledge.feeds.selection import OnDomain
    from workers.ingestion import Ingestion

Report = tuple[Mapping[str, int], list[str]]  # Counts by outcome, and problems.

WORDS = {
    "found": "to import",
    "new": "new",
    "edited": "edited",
    "known": "already known",
    "repeated": "listed twice",
    "sponsored": "sponsored",
    "off_domain": "off the domain",
}


def ingest(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="A feed's or a site's URL, a feed file, or JSON Lines.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the articles and store nothing.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON Lines: the articles, or else the counts.")] = False,
) -> None:
    """Import news from feeds or files. Every server sees it."""
    from workers.settings import load_settings

    settings = load_settings()
    if dry_run:
        from knowledge.domain.analyser import Analyser
        from knowledge.domain.pack import load_pack

        analyser = Analyser(load_pack(settings.domain, settings.domain_extra))
        _for_each(sources, partial(_list, analyser.is_on_domain, json))
        return
    from workers.ingestion import Ingestion
    from workers.store.connection import open_store

    with open_store(settings) as redis:
        _for_each(sources, partial(_store, Ingestion(redis, settings), json))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of the work done and its total. The bar shows on a terminal only."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _for_each(sources: list[str], take: Callable[[str, str], Report]) -> None:
    """A source that cannot be read fails the command, after the others have had their turn."""
    from knowledge.errors import GaiyaError
    from knowledge.feeds.urls import without_credentials

    failed = False
    for source in sources:
        label = without_credentials(source)
        try:
            counts, problems = take(source, label)
        except GaiyaError as error:
            typer.echo(f"gaiya: {error}", err=True)
            failed = True
            continue
        parts = [f"{counts[outcome]:,} {words}" for outcome, words in WORDS.items() if counts.get(outcome)]
        for line in (*problems, f"{', '.join(parts) or 'no articles'}."):
            typer.echo(f"{label}: {line}", err=True)
    raise typer.Exit(int(failed))


def _store(ingestion: "Ingestion", json: bool, source: str, label: str) -> Report:
    import msgspec

    with progress_bar(label) as progress:
        summary = ingestion.ingest(source, datetime.now(UTC), progress)
    if json:
        counts = {outcome: summary.counts[outcome] for outcome in WORDS if outcome != "found"}
        typer.echo(msgspec.json.encode({"source": label, **counts, "problems": summary.problems}))
    return summary.counts, summary.problems


def _list(on_domain: "OnDomain", json: bool, source: str, _label: str) -> Report:
    import msgspec

    from knowledge.feeds.discovery import read_source
    from knowledge.feeds.fetching import Network
    from knowledge.feeds.selection import select

    now = datetime.now(UTC)
    document = read_source(source, now, Network()).document
    articles, off_domain = select(document, on_domain, now)
    for article in articles:
        typer.echo(msgspec.json.encode(article) if json else f"{article.published:%Y-%m-%d %H:%M}  {article.title}")
    repeated = len(document.items) - len(articles) - off_domain
    counts = {"found": len(articles), "repeated": repeated, "sponsored": document.sponsored, "off_domain": off_domain}
    return counts, document.problems
