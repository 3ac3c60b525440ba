"""Everyday words, and the words in which the news says the same or answers them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from knowledge.domain.pack import Pack
from knowledge.errors import GaiyaError
from knowledge.language.vocabulary import read_words

_WORD = re.compile(r"[^\s、,]+")


class Thesaurus:
    """The common thesaurus.txt, and the pack's if it has one. Each line is `asked words: written words`."""

    def __init__(self, pack: Pack) -> None:
        self._kin: dict[str, list[str]] = defaultdict(list)
        for folder in (Path(__file__).parent, pack.folder):
            if (path := folder / "thesaurus.txt").exists():
                self._learn(path)

    def kin(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(other for word in words for other in self._kin.get(word.lower(), ())))

    def _learn(self, path: Path) -> None:
        for number, line in enumerate(read_words(path).splitlines(), 1):
            asked, colon, written = line.partition("#")[0].partition(":")
            if asked.strip() and not colon:
                raise GaiyaError(f"{path}, line {number}: a colon must part the asked words from the written ones.")
            for word in _WORD.findall(asked.lower()):
                self._kin[word] += _WORD.findall(written)
