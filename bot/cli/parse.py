"""`gaiya parse`: show the frames that the analyser finds."""

import json
import sys
from io import TextIOWrapper
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from models.parsing.records import Frame


def parse(
    text: Annotated[
        list[str] | None, typer.Argument(help="Text to analyse; without it, lines of standard input.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON record for each line.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Also show states, and events that are only named.")] = False,
    domain: Annotated[str | None, typer.Option(help="A domain pack's name or folder.")] = None,
) -> None:
    """Show each line's predicates with their arguments."""
    from knowledge.domain.analyser import Analyser
    from knowledge.domain.pack import load_pack
    from workers.settings import load_settings

    settings = load_settings()
    analyser = Analyser(load_pack(domain) if domain else load_pack(settings.domain, settings.domain_extra))
    # Someone typing wants each line answered at once.
    size = 1 if sys.stdin.isatty() else 32
    lines = iter(text or (line.rstrip("\n") for line in TextIOWrapper(sys.stdin.buffer, "utf-8-sig")))
    while batch := list(islice(lines, size)):
        for line, sentences in zip(batch, analyser.analyse_all(batch), strict=True):
            frames = [f for s in sentences for f in s.frames if every or f.form in ("verb", "noun")]
            typer.echo(_record(line, frames) if as_json else "\n".join([line, *map(_row, frames)]))


def _record(line: str, frames: "list[Frame]") -> str:
    records = [
        {
            "predicate": frame.predicate,
            "surface": frame.surface,
            "important": frame.important,
            "args": [{"case": argument.case, "text": argument.text} for argument in frame.arguments],
            "voice": frame.voice,
            "negated": frame.negated,
            "planned": frame.planned,
        }
        for frame in frames
    ]
    return json.dumps({"text": line, "frames": records}, ensure_ascii=False)


def _row(frame: "Frame") -> str:
    """As in figure 4 of the paper: [鳥谷 <ガ> 放つ]."""
    flags = {
        frame.voice: frame.voice != "active",
        "negated": frame.negated,
        "planned": frame.planned,
        "side": not frame.important,
    }
    triples = "".join(f"[{argument.text} <{argument.case}> {frame.predicate}]" for argument in frame.arguments)
    return " ".join([" ", triples or f"[{frame.predicate}]", *(flag for flag, shown in flags.items() if shown)])
