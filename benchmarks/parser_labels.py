"""The labelled sentences that the parser's benchmarks share."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from knowledge.articles import Article
from knowledge.feeds.sources import read_file
from models.tokens import normalise

Labelled = dict[str, Any]

OWN = Path(__file__).parent / "data" / "frames.jsonl"
BASEBALL = ("wikinews_baseball.jsonl", "livedoor_baseball.jsonl.gz")
UNTUNED_ROUND = 3


def read_news(data: Path, *names: str) -> list[Article]:
    return [article for name in names for article in read_file(data / "data/news" / name, datetime.now(UTC)).articles]


def label_sets(data: Path) -> dict[str, list[Labelled]]:
    """Every set by name. Those whose name starts with "untuned" played no part in writing rules or thresholds."""
    shared, own = _lines(data / "qa/frames.jsonl"), _own(data)
    fresh = [record for record in own if record["round"] == UNTUNED_ROUND]
    styles = {
        f"untuned {style}": [r for r in fresh if r["style"] == style] for style in sorted({r["style"] for r in fresh})
    }
    return {
        "tuned frames.jsonl": [record for i, record in enumerate(shared, 1) if i % 3],
        "tuned own": [record for record in own if record["round"] < UNTUNED_ROUND],
        "untuned frames.jsonl": shared[2::3],
        **styles,
    }


def _own(data: Path) -> list[Labelled]:
    """Published sentences are kept as an article's id and offsets into its normalised body."""
    bodies = {article.id: normalise(article.body) for article in read_news(data, *BASEBALL)}
    return [r if "text" in r else r | {"text": bodies[r["article"]][r["start"] : r["end"]]} for r in _lines(OWN)]


def _lines(path: Path) -> list[Labelled]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
