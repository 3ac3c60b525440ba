"""How text sounds, in a spelling whose edit distance is small between sounds that are easily confused.

Each phoneme is written as one character for each of its features. So ダ and ラ are one edit apart, ダ and カ two, and a
lost consonant costs three, and a fast library's plain Levenshtein distance does the work of a weighted one.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from knowledge.domain.spelling import katakana
from models.parsing.records import Word
from models.parsing.words import tag

# Place (Lips, Teeth, Back), manner (Stop, Fricative, Nasal, Roll) and voice (+ or -); then height and frontness.
_CONSONANTS = {
    "": "", "K": "BS-", "G": "BS+", "S": "TF-", "Z": "TF+", "T": "TS-", "D": "TS+", "N": "TN+", "H": "B-", "B": "LS+",
    "P": "LS-", "M": "LN+", "R": "TR+", "Y": "j+", "W": "L+", "V": "LS+",
}  # fmt: skip
_VOWELS = {"A": "vlc", "I": "vhf", "U": "vhb", "E": "vmf", "O": "vmb"}
_IRREGULAR = {"ン": "N+", "ッ": ":", "フ": "LF-vhb", "ヂ": "TF+vhf", "ヅ": "TF+vhb"}
_LONG = ":"
_LENGTHENS = {"A": "ア", "I": "イ", "U": "ウ", "E": "エイ", "O": "オウ"}
_PARTICLES = {"は": "ワ", "へ": "エ"}
_LETTERS = """エー ビー シー ディー イー エフ ジー エイチ アイ ジェー ケー エル エム エヌ オー ピー キュー
    アール エス ティー ユー ブイ ダブリュー エックス ワイ ゼット"""
_SPELLED = {ord("A") + i: name for i, name in enumerate(_LETTERS.split())}
_KANA = re.compile("[ァ-ヶー]+")
_MORA = re.compile(".[ァィゥェォャュョ]?")


class Spoken(NamedTuple):
    """A word with its morae, of which it has none if it is punctuation, a number or unreadable."""

    word: Word
    morae: tuple[str, ...]


def pronounce(text: str) -> list[Spoken]:
    return [Spoken(word, morae(_reading(word))) for word in tag(text)]


def _reading(word: Word) -> str:
    if word.pos == "助詞" and word.surface in _PARTICLES:
        return _PARTICLES[word.surface]
    written = _katakana(word.surface.translate(_SPELLED))
    return written if _KANA.fullmatch(written) else "" if word.surface.isascii() else word.reading


def _katakana(text: str) -> str:
    return katakana(text).replace("ヲ", "オ")


def morae(kana: str) -> tuple[str, ...]:
    """Hiragana or katakana in morae, with ー as the vowel that it stands for. Anything else has none."""
    found: list[str] = []
    for mora in _MORA.findall(kana) if _KANA.fullmatch(kana := _katakana(kana)) else ():
        vowel = _syllable(found[-1][-1])[1] if found and mora == "ー" else ""
        found.append(_LENGTHENS[vowel][0] if vowel else mora)
    return tuple(found)


@lru_cache(maxsize=50_000)
def features(run: tuple[str, ...]) -> str:
    spelled, vowel = [], ""
    for mora in run:
        is_long = mora == "ー" or (vowel and mora in _LENGTHENS[vowel])
        spelled.append(_LONG if is_long else _mora_features(mora))
        vowel = "" if is_long else _syllable(mora[-1])[1]
    return "".join(spelled)


def _mora_features(mora: str) -> str:
    consonant, vowel = _syllable(mora[0])
    plain = _IRREGULAR.get(mora[0]) or _CONSONANTS[consonant] + _VOWELS.get(vowel, "")
    if len(mora) == 1:
        return plain
    glide, vowel = _syllable(mora[1])
    return (plain[:-3] or _CONSONANTS["W"]) + ("j" if glide else "") + _VOWELS[vowel]


def _syllable(kana: str) -> tuple[str, str]:
    """A kana's consonant and vowel, which Unicode's name for it gives: KATAKANA LETTER KA."""
    name = unicodedata.name(kana).split()[-1]
    return (name[:-1], name[-1]) if name[-1] in _VOWELS and kana != "ッ" else ("", "")
