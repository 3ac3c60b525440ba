"""How text sounds, in a spelling whose edit distance is small between sounds that are easily confused.

Each phoneme is written as one character for each of its features. So ダ and ラ are one edit apart, ダ and カ two, and a
lost consonant costs three, and a fast library's plain Levenshtein distance does the work of a weighted one.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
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
_DIGITS = ("", "イチ", "ニ", "サン", "ヨン", "ゴ", "ロク", "ナナ", "ハチ", "キュウ")
_POWERS = {1000: "セン", 100: "ヒャク", 10: "ジュウ"}
_NUMBER = re.compile("[0-9]{1,4}")
_KANA = re.compile("[ァ-ヶー]+")
_MORA = re.compile(".[ァィゥェォャュョ]?")
_LONGEST_WORD = 12  # In morae.

Morae = tuple[str, ...]


class Spoken(NamedTuple):
    """A word with its morae, of which it has none if it is punctuation or unreadable."""

    word: Word
    morae: Morae


class Transcript:
    """A text as a row of morae. A word with no reading fills one place, which no other word's sound matches."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.morae: Morae = ()
        self.words: list[tuple[int, int, Spoken]] = []
        self.marks: dict[int, str] = defaultdict(str)
        for spoken in pronounce(text):
            start = len(self.morae)
            if not spoken.morae and not any(map(str.isalnum, spoken.word.surface)):
                self.marks[start] += spoken.word.surface
            else:
                self.morae += spoken.morae or ("",)
                self.words.append((start, len(self.morae), spoken))
        self.sound = features(tuple(filter(None, self.morae)))

    def stretches(self) -> Iterator[tuple[int, int, str]]:
        for start in range(len(self.morae)):
            for end in range(start + 1, min(start + _LONGEST_WORD, len(self.morae)) + 1):
                if not self.morae[end - 1]:
                    break
                yield start, end, features(self.morae[start:end])

    def spellings(self) -> dict[tuple[int, int], str]:
        """How each run of whole words is written."""
        runs = {}
        for first, (start, _, _) in enumerate(self.words):
            written = ""
            for _, end, spoken in self.words[first : first + _LONGEST_WORD]:
                runs[start, end] = written = written + spoken.word.surface
        return runs


def pronounce(text: str) -> list[Spoken]:
    return [Spoken(word, morae(_reading(word))) for word in tag(text)]


def _reading(word: Word) -> str:
    if word.pos == "助詞" and word.surface in _PARTICLES:
        return _PARTICLES[word.surface]
    if _NUMBER.fullmatch(word.surface):
        return _number(int(word.surface)) or "ゼロ"
    written = _katakana(word.surface.translate(_SPELLED))
    return written if _KANA.fullmatch(written) else "" if word.surface.isascii() else word.reading


def _number(value: int) -> str:
    """Without the changes of sound in ロッピャク or イッポン, which are a slip or two."""
    for size, name in _POWERS.items():
        if value >= size:
            return (_DIGITS[value // size] if value >= 2 * size else "") + name + _number(value % size)
    return _DIGITS[value]


def _katakana(text: str) -> str:
    return katakana(text).replace("ヲ", "オ")


def morae(kana: str) -> Morae:
    """Hiragana or katakana in morae, with ー as the vowel that it stands for. Anything else has none."""
    found: list[str] = []
    for mora in _MORA.findall(kana) if _KANA.fullmatch(kana := _katakana(kana)) else ():
        vowel = _syllable(found[-1][-1])[1] if found and mora == "ー" else ""
        found.append(_LENGTHENS[vowel][0] if vowel else mora)
    return tuple(found)


@lru_cache(maxsize=50_000)
def features(run: Morae) -> str:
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
