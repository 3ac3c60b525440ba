"""Japanese text as tokens, through MeCab and UniDic."""

import unicodedata
from functools import cache
from typing import Any, NamedTuple

import fugashi


class Token(NamedTuple):
    """One UniDic short unit."""

    surface: str
    lemma: str
    pos: str
    subpos: str


def normalise(text: str) -> str:
    """Fold full-width letters and digits, and half-width kana, to their usual forms."""
    return unicodedata.normalize("NFKC", text)


@cache
def _tagger() -> Any:
    return fugashi.Tagger()


def is_in_dictionary(word: str) -> bool:
    """Whether UniDic lists a word as it stands."""
    nodes = _tagger()(word)
    return len(nodes) == 1 and not nodes[0].is_unk


def tokenise(text: str) -> list[Token]:
    """Split normalised text into tokens."""
    tokens = []
    for node in _tagger()(text):
        feature = node.feature
        lemma = (feature.lemma or node.surface).partition("-")[0] or node.surface
        tokens.append(Token(node.surface, lemma, feature.pos1, feature.pos2))
    return tokens
