"""Folding the ways in which one name is written or typed."""

import re
import unicodedata
from typing import Any

# Rosters keep a family's own form of a kanji, where papers and fans write the common one.
_COMMON_KANJI = str.maketrans(
    "髙﨑德濵濱澤邊邉齋齊縣瀧嶋廣國櫻惠龍眞栁槗", "高崎徳浜浜沢辺辺斎斉県滝島広国桜恵竜真柳橋"
)
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_HIRAGANA = {katakana: code for code, katakana in _KATAKANA.items()}
_SAME_SOUND = str.maketrans("ヂヅヲヴ", "ジズオブ", "ー・ ")
_SAME_LETTER = str.maketrans("ァィゥェォヴヂヅ", "アイウエオブジズ", "・,")
_LONG_VOWEL = re.compile(
    "(?<=[オコゴソゾトドノホボポモヨョロ])[ウオ]+|(?<=[ウクグスズツヌフブプムユュル])ウ+|(?<=[エケゲセゼテデネヘベペメレ])イ+"
)


def plain_kanji(name: str) -> str:
    """山崎 for 山﨑."""
    return name.translate(_COMMON_KANJI)


def katakana(text: str) -> str:
    """サトウ for さとう."""
    return text.translate(_KATAKANA)


def folded(text: str) -> str:
    """Letters as they are compared in running text: イ・スンヨプ is いすんよぷ, and 2,000 is 2000."""
    return katakana(plain_kanji(text)).lower().translate(_SAME_LETTER)


def sound(kana: str) -> str:
    """A key that さとう, サトー and サトウ share."""
    return _LONG_VOWEL.sub("", katakana(unicodedata.normalize("NFKC", kana)).translate(_SAME_SOUND))


def hiragana(katakana: str) -> str:
    return katakana.translate(_HIRAGANA)


def tidy(typed: Any) -> Any:
    """Decoded data with every string in the form that the parser reads: NFKC, with single spaces between words."""
    if isinstance(typed, dict):
        return {tidy(key): tidy(value) for key, value in typed.items()}
    if isinstance(typed, list):
        return [tidy(item) for item in typed]
    return " ".join(unicodedata.normalize("NFKC", typed).split()) if isinstance(typed, str) else typed
