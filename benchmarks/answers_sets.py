"""The sets of questions, and the news that each is about.

A file `NAME.….cases.jsonl` asks about the articles of `NAME.news.jsonl` beside it, or about a public corpus.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from knowledge.domain.pack import load_pack
from knowledge.index import NewsIndex
from workers.dialogue.desk import load_files

ROUNDS = Path(__file__).parent / "data" / "answers"
_FEATURES = "data/news/livedoor_baseball.jsonl.gz"
_PUBLIC = {
    "season": "qa/season.jsonl",
    "archive": "data/news/wikinews_baseball.jsonl",
    "soccer": "data/news/wikinews_soccer.jsonl.gz",
    "other": "data/news/wikinews_other.jsonl.gz",
    "features": _FEATURES,
    "sports": "data/news/livedoor_othersports.jsonl.gz",
    "desk": _FEATURES,
    "night": _FEATURES,
}


def case_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.cases.jsonl*"))


def by_news(files: Iterable[Path], data: Path) -> Iterator[tuple[list[Path], list[Path]]]:
    """Files of news, each with the files of questions about them."""

    def news(path: Path) -> list[Path]:
        name = path.name.partition(".")[0]
        return [*path.parent.glob(f"{name}.news.jsonl"), *([data / _PUBLIC[name]] if name in _PUBLIC else [])]

    return ((paths, list(group)) for paths, group in groupby(sorted(files, key=news), key=news))


def index_of(news: list[Path]) -> NewsIndex:
    """Every set is read with the baseball pack, to which other sports' teams are like schools or foreign clubs."""
    index = NewsIndex(load_pack("npb"))
    load_files(index, news)
    return index
