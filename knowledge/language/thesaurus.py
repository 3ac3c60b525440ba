"""Everyday words, and the words in which the news says the same or answers them."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from knowledge.domain.pack import Pack
from knowledge.language.vocabulary import read_words


class Thesaurus:
    """The common thesaurus.txt, and the pack's if it has one. Each line is `asked words: written words`."""

    def __init__(self, pack: Pack) -> None:
        self._kin: dict[str, list[str]] = defaultdict(list)
        paths = (folder / "thesaurus.txt" for folder in (Path(__file__).parent, pack.folder))
        for line in (line for path in paths if path.exists() for line in read_words(path).splitlines()):
            asked, _, written = line.partition("#")[0].partition(":")
            for word in asked.lower().split():
                self._kin[word] += written.split()

    def kin(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(other for word in words for other in self._kin.get(word, ())))
