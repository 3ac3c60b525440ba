"""`gaiya domain`: build and inspect domain packs. See docs/domain-packs.md."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from knowledge.articles import Article
    from knowledge.domain.synonyms import Thesaurus

domain = typer.Typer(help="Build and inspect domain packs.", no_args_is_help=True)


@domain.command()
def learn(
    articles: Annotated[list[Path], typer.Argument(help="The domain's articles: feeds or JSON Lines files.")],
    background: Annotated[list[Path], typer.Option(help="Articles on other subjects. Repeat for more files.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The pack's folder. A pack.toml there is used and kept.")],
    feed: Annotated[list[str] | None, typer.Option(help="A default feed for a new pack. Repeat for more.")] = None,
    vectors: Annotated[Path | None, typer.Option(help="A vector table, in place of the bundled one.")] = None,
) -> None:
    """Learn a domain's names, synonyms and important patterns from unlabelled articles."""
    from knowledge.domain.learning import learn_pack
    from knowledge.domain.pack import load_pack

    ours, others = _read(articles), _read(background)
    typer.echo(f"Learning from {len(ours):,} articles against {len(others):,} others.", err=True)
    learn_pack(out, ours, others, feeds=feed or (), thesaurus=_thesaurus(vectors))
    pack = load_pack(str(out.resolve()))
    typer.echo(f"{len(pack.teams)} teams, {len(pack.players)} players, {len(pack.senses)} synonym groups.")
    typer.echo(f"Use it with GAIYA_DOMAIN={pack.folder}")


def _read(paths: list[Path]) -> "list[Article]":
    from knowledge.feeds.sources import read_file

    readings = [read_file(path, datetime.now(UTC)) for path in paths]
    for first, *rest in (reading.problems for reading in readings if reading.problems):
        typer.echo(f"Skipped {first}" + (f" {len(rest)} more were skipped there." if rest else ""), err=True)
    return [article for reading in readings for article in reading.articles]


def _thesaurus(vectors: Path | None) -> "Thesaurus | None":
    from knowledge.domain.synonyms import VECTORS, load_thesaurus
    from models.errors import ModelError

    try:
        return load_thesaurus(vectors or VECTORS)
    except ModelError as error:
        if vectors:
            raise
        typer.echo(f"No synonyms will be learned. {error}", err=True)
        return None


@domain.command()
def patterns(
    pack: Annotated[str, typer.Argument(help="A pack's name or folder.")] = "npb",
    classes: Annotated[
        bool, typer.Option("--classes", help="List patterns whose argument is a class of names.")
    ] = False,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 30,
) -> None:
    """List the patterns that matter most, as in tables 2 and 3 of the paper."""
    from knowledge.domain.importance import load_scores
    from knowledge.domain.pack import load_pack

    learned = load_scores(load_pack(pack).folder).patterns
    named = [(score, f"{kind} {case} {verb}") for kind, case, verb, score in learned if kind in ("(person)", "(team)")]
    for score, line in (named if classes else _case_frames(learned))[:top]:
        typer.echo(f"{score:.2f}\t{line}")


def _case_frames(learned: list[tuple[str, str, str, float]]) -> list[tuple[float, str]]:
    """Each predicate with the cases that carry a tenth or more of its score."""
    cases: dict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for _, case, verb, score in learned:
        cases[verb][case] += score
    totals = {verb: sum(scores.values()) for verb, scores in cases.items()}
    main = {
        verb: [f"({case})" for case, score in cases[verb].items() if score >= total / 10]
        for verb, total in totals.items()
    }
    return sorted(((total, " ".join([*main[verb], verb])) for verb, total in totals.items()), reverse=True)


@domain.command()
def roster(
    files: Annotated[list[Path], typer.Argument(help="Rosters in JSON Lines; within a season, later files win.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder of a pack that lists the teams.")],
) -> None:
    """Replace a baseball pack's players from published rosters."""
    from knowledge.domain.pack import load_pack
    from knowledge.domain.rosters import read_rosters, write_players

    players = read_rosters(files, load_pack(str(out.resolve())).teams)
    write_players(players, out / "players.json")
    present = sum(player.active for player in players)
    typer.echo(f"{present} present and {len(players) - present} former players.")
