"""Which topics a line touches: by their listed words, or for a rare noun by the nearest listed ones in the blend."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from models.talk import house
from models.talk.text import Word, spans
from models.tokens import Token, tokenise
from models.vectors.blend import Vector
from models.vectors.table import VectorTable
from models.vectors.words import key_of

_LONGEST_WORD = 5  # Tokens.
_NEIGHBOURS = 3
_LEAST_LEAD = 0.04  # Over any unrelated topic.
_LEAST_LIKENESS = 0.6  # The mean cosine with a topic's nearest words.
_SHORT_HIRAGANA = re.compile("[ぁ-ん]{1,3}")  # Other words spell these by chance.
IN_COMPOUND = 0.6


class Mention(NamedTuple):
    topic: str
    place: int  # Of its last token.
    sureness: float  # 1 for a listed word.


class TopicFinder:
    def __init__(self, table: VectorTable) -> None:
        self._table = table
        self._listed: defaultdict[str, list[str]] = defaultdict(list)
        for name, topic in house.topics().items():
            for word in set(topic.words) if name not in house.STAND_INS else ():
                self._listed[word].append(name)
        self._open = {name: self._stack(topic.words) for name, topic in house.topics().items() if topic.is_open}
        things = (word for name in self._open.keys() - {"region"} for word in house.topics()[name].words)
        self._nouns = {word for word in things if not _SHORT_HIRAGANA.fullmatch(word)}

    def mend(self, tokens: Sequence[Token]) -> list[Token]:
        """Rejoin the listed nouns that UniDic cuts into other words, such as から and すみ."""
        mended: list[Token] = []
        for token in tokens:
            mended.append(token)
            for start in range(max(len(mended) - _LONGEST_WORD, 0), len(mended) - 1):
                text = "".join(piece.surface for piece in mended[start:])
                if text in self._nouns and not _is_common_noun(mended[start:]):
                    mended[start:] = [Token(text, text, "名詞", "普通名詞")]
                    break
        return mended

    def find(self, tokens: Sequence[Token], named: Set[int]) -> list[Mention]:
        """A word that only qualifies another, as in 猫グッズ, counts for less. A name can only be like a place."""
        words = {place: word for word, place in spans(tokens)}
        listed = [Mention(name, at, 1 if at in words else IN_COMPOUND) for name, at in self._by_list(tokens)]
        rare = {at: word for at, word in words.items() if len(word.text) > 1 and all(at != m.place for m in listed)}
        alike = [(at, self._by_likeness(word, at)) for at, word in rare.items()]
        return listed + [m for at, found in alike for m in found if at not in named or found[0].topic == "region"]

    def _by_list(self, tokens: Sequence[Token]) -> Iterator[tuple[str, int]]:
        """The longest listed words, from the end of the line back."""
        end = len(tokens)
        while end:
            runs = (tokens[start:end] for start in range(max(end - _LONGEST_WORD, 0), end))
            size, names = next(((len(run), names) for run in runs if (names := self._topics_of(run))), (1, []))
            yield from ((name, end - 1) for name in names)
            end -= size

    def _topics_of(self, run: Sequence[Token]) -> list[str]:
        if len(run) == 1 and run[0].pos in ("助詞", "助動詞", "接尾辞", "接頭辞"):
            return []
        stem = "".join(token.surface for token in run[:-1])
        return self._listed.get(stem + run[-1].surface) or self._listed.get(stem + key_of(run[-1]), [])

    def _by_likeness(self, noun: Word, place: int) -> list[Mention]:
        if not noun.text.endswith(tuple(self._table.spans(noun.tokens)[:1])) and noun.key not in self._table.index:
            return []  # The head noun has no vector, and the rest says nothing of its kind.
        vector = noun.vector(self._table)
        likeness = {name: float(np.sort(rows @ vector)[-_NEIGHBOURS:].mean()) for name, rows in self._open.items()}
        best = max(likeness, key=likeness.__getitem__)
        rivals = (likeness[name] for name in likeness if set(house.within(name)).isdisjoint(house.within(best)))
        if likeness[best] < max(_LEAST_LIKENESS, max(rivals) + _LEAST_LEAD):
            return []
        return [Mention(name, place, min(likeness[best] + 0.15, 0.95)) for name in house.within(best)]

    def _stack(self, words: Sequence[str]) -> Vector:
        return np.stack([self._table.phrase(tokenise(word)) for word in dict.fromkeys(words)])


def _is_common_noun(run: Sequence[Token]) -> bool:
    word, last = next(spans(run))
    return last == len(run) - 1 and all(token.subpos != "固有名詞" for token in word.tokens)
