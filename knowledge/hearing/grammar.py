"""How likely a word is after the words before it, learned from sample sentences.

It is a trigram model with absolute discounting, which backs off to pairs of word classes. So a noun that no sample
has is still expected where the samples have nouns. Teams, people, days and numbers count as one word each.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from knowledge.hearing.sounds import Morae, pronounce
from models.parsing.records import Word

TEAM, PERSON, DAY, NUMBER, EDGE = "{team}", "{person}", "{day}", "{number}", "{edge}"

_SLOT = re.compile("({})".format("|".join(map(re.escape, (TEAM, PERSON, DAY, NUMBER)))))
_DISCOUNT = 0.85
_UNSEEN = 0.5  # Added to each count of a sign of asking.
_PRIOR = 30  # The odds of a question. They are high, since a lost mark costs an answer and a spare one seldom harms.
_ALONE = 0.1  # How often a word follows no sample's grammar.


class Token(NamedTuple):
    """A word as the model knows it. A team's `key` and `kind` are both `TEAM`, and so on."""

    key: str
    kind: str


START = END = Token(EDGE, EDGE)


class _Followers:
    """What was seen after one context."""

    def __init__(self) -> None:
        self.counts, self.total = Counter[str](), 0

    def add(self, follower: str) -> bool:
        """Returns whether it is new here."""
        self.counts[follower] += 1
        self.total += 1
        return self.counts[follower] == 1

    def smooth(self, follower: str, fallback: float) -> float:
        kept = max(self.counts.get(follower, 0) - _DISCOUNT, 0)
        return (kept + _DISCOUNT * len(self.counts) * fallback) / self.total


class Grammar:
    def __init__(self, sentences: Iterable[str]) -> None:
        self._after: dict[tuple[str, ...], _Followers] = defaultdict(_Followers)
        self._kinds_after: dict[str, _Followers] = defaultdict(_Followers)
        self._members: dict[str, _Followers] = defaultdict(_Followers)
        self._kinds = _Followers()
        self.words: set[tuple[Token, Morae]] = set()  # The samples' own, without the slots.
        self._in_questions, self._in_remarks = Counter[str](), Counter[str]()
        for sentence in sentences:
            words = list(_read(sentence))
            self._learn(words)
            signs = self._in_questions if sentence.endswith("?") else self._in_remarks
            signs.update(_signs([token for token, _ in words]))

    def chance(self, before: tuple[Token, Token], token: Token, in_kind: float) -> float:
        """P(token | before), where `in_kind` is the token's probability within its class."""
        first, second = before
        chance = self._share_of(token.kind)
        alone = chance * in_kind
        if kinds := self._kinds_after.get(second.kind):
            chance = kinds.smooth(token.kind, chance)
        chance *= in_kind
        for context in ((second.key,), (first.key, second.key)):
            if followers := self._after.get(context):
                chance = followers.smooth(token.key, chance)
        return (1 - _ALONE) * chance + _ALONE * alone

    def in_kind(self, token: Token, listed: float, at_large: float) -> float:
        """P(word | class), by the samples, its share of the `listed` words, and P(word) in Japanese `at_large`."""
        elsewhere = min(1, listed + at_large / self._share_of(token.kind))
        members = self._members.get(token.kind)
        return members.smooth(token.key, elsewhere) if members else elsewhere

    def asks(self, tokens: Sequence[Token]) -> bool:
        """Whether the words are more like the samples' questions than their remarks, by naive Bayes."""
        questions, remarks = self._in_questions, self._in_remarks
        sizes = remarks.total() / questions.total()
        odds = (sizes * (questions[sign] + _UNSEEN) / (remarks[sign] + _UNSEEN) for sign in _signs(tokens))
        return sum(map(math.log, odds), math.log(_PRIOR)) > 0

    def _share_of(self, kind: str) -> float:
        return self._kinds.smooth(kind, 1 / len(self._kinds.counts))

    def _learn(self, words: list[tuple[Token, Morae]]) -> None:
        """As in Kneser-Ney smoothing, each lower order counts only what was new to the order above."""
        self.words.update((token, run) for token, run in words if token.key != token.kind)
        tokens = [START, START, *(token for token, _ in words), END]
        for (first, second), token in zip(pairwise(tokens), tokens[2:], strict=False):
            if self._after[first.key, second.key].add(token.key) and self._after[second.key,].add(token.key):
                self._members[token.kind].add(token.key)
                self._kinds_after[second.kind].add(token.kind)
                self._kinds.add(token.kind)


def token_of(word: Word) -> Token:
    if word.surface.isdecimal():
        return Token(NUMBER, NUMBER)
    return Token(word.surface, "名詞" if word.pos in ("名詞", "記号") else word.pos + (word.form or word.subpos))


def _signs(tokens: Sequence[Token]) -> list[str]:
    """The words, and how they end."""
    keys = [token.key for token in tokens]
    return [*keys, *(" ".join([*keys[-length:], EDGE]) for length in (1, 2))]


def has_unknown_slot(sentence: str) -> bool:
    return not {*_SLOT.sub("", sentence)}.isdisjoint("{}")


def _read(sentence: str) -> Iterator[tuple[Token, Morae]]:
    """A sample's tokens with their morae, of which a slot has none."""
    slot = ""
    for piece in _SLOT.split(sentence):
        if _SLOT.fullmatch(piece):
            yield Token(slot := piece, slot), ()
        else:  # MeCab reads は or 号 rightly only if something comes before it.
            words = pronounce(f"{3 if slot == NUMBER else '彼'} {piece}")[1:] if slot else pronounce(piece)
            yield from ((token_of(spoken.word), spoken.morae) for spoken in words if spoken.morae)
