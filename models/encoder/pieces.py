"""Text as the encoder's word pieces."""

from collections.abc import Sequence
from typing import NamedTuple

from tokenizers import Tokenizer
from tokenizers.models import Unigram

START, PADDING, END, UNKNOWN = range(4)
Scored = tuple[str, float]  # A piece and its log-probability.


class Split(NamedTuple):
    ids: list[int]  # Without START and END.
    spans: list[tuple[int, int]]  # In characters.


class Pieces:
    def __init__(self, scored: Sequence[Scored]) -> None:
        self.scored = scored
        # The marks are renamed, so that no text can spell one.
        renamed = [(f" {piece}", score) for piece, score in scored[: UNKNOWN + 1]]
        self._tokeniser = Tokenizer(Unigram([*renamed, *scored[UNKNOWN + 1 :]], UNKNOWN))

    def split(self, normalised: str) -> Split:
        found = self._tokeniser.encode(normalised.replace(" ", "▁"))
        return Split(found.ids, found.offsets)
