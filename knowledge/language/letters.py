"""Pairs of letters, which see through words that were cut wrongly."""

import re
from functools import lru_cache

_CONTENT = re.compile(r"[^\Wぁ-ん]{2,}|[一-龥][ぁ-ん]")
_MOST_LETTERS = 80


@lru_cache(maxsize=16)
def letter_pairs(question: str) -> frozenset[str]:
    """Those of a question's content words."""
    runs = _CONTENT.findall(question[-_MOST_LETTERS:])
    return frozenset(run[start : start + 2] for run in runs for start in range(len(run) - 1))
