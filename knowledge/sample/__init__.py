"""The demo's news: model-written reports on one real week of games. Their times and a few remarks are invented."""

from datetime import datetime
from pathlib import Path

from knowledge.articles import JAPAN

SAMPLE_NEWS = Path(__file__).with_name("season.jsonl")
SAMPLE_TIME = datetime(2026, 7, 5, 23, 59, tzinfo=JAPAN)
