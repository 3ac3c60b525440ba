"""Files of cases for `gaiya ask --cases`: conversations to play, one a line."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from knowledge.articles import JAPAN
from knowledge.errors import GaiyaError


@dataclass(frozen=True)
class Case:
    id: str | int
    at: datetime
    turns: tuple[str, ...]


class _Line(msgspec.Struct):
    id: str | int
    turns: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    at: str | None = None


def parse_time(text: str) -> datetime:
    """An ISO 8601 time, which is Japan's unless it says otherwise. A date alone means the end of that day."""
    written = text.strip().upper().replace("/", "-")
    try:
        moment = datetime.fromisoformat(written if len(written) > len("2026-07-05") else f"{written}T23:59")
    except ValueError:
        moment = None
    if moment is None or not 1900 < moment.year < 3000:
        raise GaiyaError(f"Cannot read the time {text!r}; write it like 2026-07-05T23:00.")
    return moment if moment.tzinfo else moment.replace(tzinfo=JAPAN)


def read_cases(path: Path, default_time: datetime) -> list[Case]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise GaiyaError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    cases = []
    for number, text in enumerate(lines, 1):
        try:
            if text.strip():
                line = msgspec.json.decode(text, type=_Line)
                cases.append(Case(line.id, parse_time(line.at) if line.at else default_time, line.turns))
        except (msgspec.DecodeError, GaiyaError) as error:
            raise GaiyaError(f"{path}: line {number}: {str(error).rstrip('.')}.") from None
    if not cases:
        raise GaiyaError(f"{path} has no cases; write one {{id, at, turns}} object a line.")
    return cases
