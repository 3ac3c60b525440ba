"""A second opinion on replies in the house manner.

The network learns the house lines so well that it gives one for any line, as surely when it is wrong. So each house
sentence keeps the words that it was learned after, and is trusted only as far as the user's words are near those.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from models.talk.examples import Example, Stance
from models.talk.lexicon import words
from models.talk.persona import sentences
from models.talk.text import Word
from models.vectors.blend import Vector
from models.vectors.table import VectorTable

SLOT = "_"  # A repeated noun phrase, in a sentence's outline.
_MOODS = ("ない", "たい")  # These turn a line's sense around, so nothing but themselves is near them.


def collect_grounds(examples: Iterable[Example], table: VectorTable) -> dict[str, list[str]]:
    """Leave out sentences seen seldom. They spell out one noun of a class, and would be said of any other.

    A noun inside a compound (帽子選び) always escapes its slot, so such a sentence must be seen four times as often.
    """
    grounds: defaultdict[str, set[str]] = defaultdict(set)
    seen: defaultdict[str, float] = defaultdict(float)
    for example in (example for example in examples if example.stance is Stance.HOUSE):
        outline = "".join(SLOT if isinstance(piece, int) else piece.surface for piece in example.reply)
        for sentence in sentences(outline):
            seen[sentence] += 0.25 if any(word.tokens and word.text in sentence for word in example.prompt) else 1
            grounds[sentence].update(_name(word, table) for word in _telling(example.prompt))
    return {sentence: sorted(names) for sentence, names in grounds.items() if seen[sentence] >= 4}


class Grounds:
    def __init__(self, grounds: Mapping[str, Sequence[str]], table: VectorTable) -> None:
        self._grounds, self._table = grounds, table
        self._vectors = cache(self._stack)

    def support(self, outline: str, echoed: Sequence[Word], prompt: Sequence[Word]) -> float:
        """From 0 to 1, for the reply's weakest sentence: half for the line's words at large, half for the weakest of
        those that matter most, which are its last word, its moods and the nouns that the reply repeats.
        """
        telling, parts = _telling(prompt), sentences(outline)
        if not telling or not all(self._grounds.get(part) for part in parts):
            return 0.0
        nearness = np.array([[self._nearness(word, part) for word in telling] for part in parts])
        last = next((word for word in reversed(telling) if word.key not in _MOODS), None)
        crucial = [word == last or word in echoed or word.key in _MOODS for word in telling]
        return float((nearness.mean(axis=1) + nearness[:, crucial].min(axis=1)).min() / 2)

    def _nearness(self, word: Word, sentence: str) -> float:
        if _name(word, self._table) in self._grounds[sentence]:
            return 1.0
        return 0.0 if word.key in _MOODS else float((self._vectors(sentence) @ word.vector(self._table)).max())

    def _stack(self, sentence: str) -> Vector:
        return np.stack([self._table.word(name) for name in self._grounds[sentence]])


def _telling(prompt: Sequence[Word]) -> list[Word]:
    """The words that say what a line is about. The 見る of やってみる is not one."""
    found = []
    for before, word in zip([Word(""), *prompt], prompt, strict=False):
        is_content = word.pos in ("動詞", "形容詞", "形状詞", "感動詞") and before.key != "て"
        is_feeling = word.key in words("adjectival_nouns") or word.key in words("trouble_words")
        if word.tokens or word.key in _MOODS or is_feeling or (is_content and word.key not in words("light_verbs")):
            found.append(word)
    return found or [Word(" ".join(word.key for word in prompt))]  # うん and それな count only as a whole.


def _name(word: Word, table: VectorTable) -> str:
    return next(iter(table.spans(word.tokens)), word.key)
