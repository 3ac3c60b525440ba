"""The peer: BM25 over sentences with bm25s, given recency, the previous turn and a threshold for declining."""

import re
from collections.abc import Sequence
from datetime import datetime

import bm25s
import numpy as np

from knowledge.articles import Article
from models.tokens import normalise, tokenise

_RECENCY = 10  # How many times more today's sentence counts than an old one.
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "接尾辞")


def sentences_of(article: Article) -> list[str]:
    return [article.title, *(part for part in re.split(r"(?<=。)|\n", article.body) if part.strip())]


def words_of(text: str) -> list[str]:
    return [token.lemma for token in tokenise(normalise(text)) if token.pos in _CONTENT]


def bm25_over(documents: list[list[str]]) -> bm25s.BM25:
    index = bm25s.BM25()
    index.index(documents, show_progress=False)
    return index


class SentenceSearch:
    def __init__(self, articles: Sequence[Article]) -> None:
        self._sentences = [(article, text) for article in articles for text in sentences_of(article)]
        self._times = np.array([article.published.timestamp() for article, _ in self._sentences])
        self._index = bm25_over([words_of(text) for _, text in self._sentences])

    def best(self, turns: Sequence[str], at: datetime) -> tuple[float, Article, str]:
        """The best sentence published by `at`, with its score."""
        scores = self._scores(turns[-1]) + (0.5 * self._scores(turns[-2]) if len(turns) > 1 else 0.0)
        days = (at.timestamp() - self._times) / 86_400
        boosted = np.where(days >= 0, scores * (1 + _RECENCY / (1 + np.abs(days))) / (1 + _RECENCY), -1)
        best = int(np.argmax(boosted))
        return float(boosted[best]), *self._sentences[best]

    def _scores(self, text: str) -> np.ndarray:
        words = words_of(text)
        return np.asarray(self._index.get_scores(words)) if words else np.zeros(len(self._sentences))
