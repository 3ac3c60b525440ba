"""`gaiya ask`: one answer, or one for each case of a file."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from knowledge.errors import GaiyaError

if TYPE_CHECKING:
    from workers.dialogue.records import Reply


def ask(
    question: Annotated[str | None, typer.Argument(help="A question in Japanese.")] = None,
    news: Annotated[
        list[Path] | None, typer.Option(help="Answer from this feed or JSON Lines file alone. May be repeated.")
    ] = None,
    cases: Annotated[Path | None, typer.Option(help="JSON Lines of {id, at, turns}; prints each last reply.")] = None,
    audio: Annotated[Path | None, typer.Option(help="Ask with a recording. Needs the voice extra.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print {id, kind, text, sources}.")] = False,
    at: Annotated[
        str | None, typer.Option(help="Ask as of this time (Japan's by default), such as 2026-07-05T23:00.")
    ] = None,
    domain: Annotated[str | None, typer.Option(help="A domain pack's name or folder.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show frames, candidates and scores on stderr.")] = False,
) -> None:
    """Answer a question from the news."""
    from bot.credits import show
    from workers.dialogue.cases import Case, parse_time, read_cases
    from workers.dialogue.desk import Desk
    from workers.settings import load_settings

    if sum(map(bool, (question and question.strip(), audio, cases))) != 1:
        raise GaiyaError("Give either a question, --audio FILE or --cases FILE.")
    now = parse_time(at) if at else datetime.now(UTC)
    asked = read_cases(cases, now) if cases else [Case("1", now, (question or "",))]
    settings = load_settings()
    desk = Desk.open(settings, domain, news or [], report=lambda problem: print(problem, file=sys.stderr))
    if audio:
        from workers.listening import hear_file

        asked = [Case("1", now, (hear_file(audio, settings, desk.index, desk.feeds, now),))]
        typer.echo(f"heard: {asked[0].turns[0]}".encode(), err=True)
    for case in asked:
        if explain:
            print(*desk.dialogue.explain(case.turns[-1], at=case.at, feeds=desk.feeds), sep="\n", file=sys.stderr)
        reply = desk.converse(case)
        if explain:
            print(f"why: {reply.why}", file=sys.stderr)
        typer.echo((_as_json(case.id, reply) if cases or as_json else show(reply, case.at)).encode())


def _as_json(case_id: str | int, reply: "Reply") -> str:
    import msgspec

    sources = [{"id": source.id, "url": source.url, "published": source.published} for source in reply.sources]
    return msgspec.json.encode({"id": case_id, "kind": reply.kind, "text": reply.text, "sources": sources}).decode()
