"""Where a personal name starts and ends, also when no lexicon has it."""

import re
from collections.abc import Set
from functools import lru_cache

from models.parsing import grammar
from models.parsing.lexicon import GUIDES
from models.parsing.records import Word
from models.parsing.words import NOMINAL, tag

_PERSONAL = frozenset({"person", "姓", "名", "人名"})
_POSSIBLE = frozenset({"一般", "unknown", "地名", "サ変可能"})
_NO_NAME = GUIDES | {"team", "play", "record", "number", "date", "inning", "situation"}
_FOREIGN = re.compile(r"[ァ-ー]{2,}|[A-Z]")
_KANJI = re.compile("[一-鿿々]+")
_PLURALS = tuple(grammar.PEOPLE_SUFFIXES | grammar.BODY_SUFFIXES)
_IN_NAMES = NOMINAL | {"形容詞"}  # MeCab takes 広 in 勝広 for an adjective.
_MOST_PARTS = 5


def person_end(words: list[Word], i: int, before: list[Word], known: Set[str]) -> int:
    """The index after the personal name that starts at `i`, or 0 if none does. `known` were named earlier."""
    word = words[i]
    personal = word.detail in _PERSONAL or word.surface in known or _follows_role(word, before)
    if not personal and (_is_plain(words, i) or not _may_be_name(word)):
        return 0
    end = _name_end(words, i)
    after = words[end] if end < len(words) else None
    if after and after.surface in grammar.AFTER_PLACES:
        return 0
    if after and after.detail == "title":
        return end if personal or _is_titled(words[i:end], after, before) else 0
    if personal and (end - i > 1 or word.detail == "person" or _is_clear(word)):
        return end
    if after and after.pos in NOMINAL:
        return _letters_end(words, i)
    return end if _is_introduced(words, i, end, before) else 0


def _follows_role(word: Word, before: list[Word]) -> bool:
    """井川 in 先発井川 is no place."""
    return word.detail == "地名" and bool(before) and before[-1].detail == "role" and _is_surname(word.surface)


def _is_plain(words: list[Word], i: int) -> bool:
    """Most nouns are common ones before a particle, where nothing could show a name."""
    closed = i + 1 < len(words) and words[i + 1].pos == "助詞" and words[i + 1].surface != "の"
    return closed and words[i].subpos == "普通名詞" and words[i - 1].surface != "・"


def _may_be_name(word: Word) -> bool:
    if word.surface in grammar.BEFORE_TITLES or word.subpos == "数詞":
        return False
    return word.detail in _POSSIBLE if word.pos == "名詞" else is_foreign(word)


def _is_clear(word: Word) -> bool:
    """Alone, a one-letter given name (正) or one in hiragana is more often another word or a reading."""
    return not "ぁ" <= word.surface[0] <= "ゖ" and (
        len(word.surface) > 1 or (word.detail == "姓" and word.surface not in grammar.AFTER_NAMES)
    )


def is_foreign(word: Word) -> bool:
    return word.detail not in _NO_NAME and _FOREIGN.fullmatch(word.surface) is not None


def _is_titled(name: list[Word], title: Word, before: list[Word]) -> bool:
    """森下選手 is a person, while 日本代表 and 外国人選手 are not."""
    word = name[-1]
    if word.subpos == "固有名詞" or word.detail == "unknown":
        return title.surface != "代表" or word.detail in _PERSONAL
    if title.surface in grammar.WEAK_TITLES or word.surface.endswith(_PLURALS) or word.surface in grammar.BEFORE_TITLES:
        return False
    return is_foreign(word) or _follows_team(before) or _is_surname(word.surface)


def _follows_team(before: list[Word]) -> bool:
    return len(before) > 1 and before[-1].surface == "・" and before[-2].detail in ("team", "role")


def _letters_end(words: list[Word], i: int) -> int:
    """MeCab cuts a rare name into letters (宮/出/隆/自), and the title after them shows where it ends."""
    for end in range(i, min(i + _MOST_PARTS, len(words))):
        word = words[end]
        if word.detail == "title":
            return end if end - i > 1 and word.surface not in grammar.WEAK_TITLES else 0
        letter = len(word.surface) == 1 and _KANJI.match(word.surface) and word.surface not in grammar.AFTER_NAMES
        if (
            not (letter or (end > i and word.detail == "名"))
            or word.detail in ("副詞可能", "person")
            or word.subpos == "数詞"
            or word.surface in _PLURALS
        ):
            break
    return 0


def _is_introduced(words: list[Word], i: int, end: int, before: list[Word]) -> bool:
    """広島・○○, マイク・ブラウン, and a word that may be a surname, where only a person fits: 稲葉の適時打."""
    word = words[i]
    if end - i > 1 and words[i + 1].surface == "・" and any(part.detail in _PERSONAL for part in words[i:end]):
        return True
    if _follows_team(before):
        return word.subpos == "固有名詞" or word.detail == "unknown" or is_foreign(word) or _is_surname(word.surface)
    particle = words[end].surface if end < len(words) else ""
    fits = particle == "の" and len(word.surface) > 1 and any(w.detail == "play" for w in words[end + 1 : end + 4])
    return (fits or (word.detail, particle) == ("地名", "が")) and _is_surname(word.surface)


@lru_cache(maxsize=4096)
def _is_surname(surface: str) -> bool:
    """Before さん, MeCab takes any word for a surname that its dictionary allows to be one."""
    first = tag(surface + "さん")[0]
    return first.surface == surface and first.detail == "姓" and surface not in grammar.BEFORE_TITLES


def _name_end(words: list[Word], i: int) -> int:
    end = i + 1
    while end < len(words) and end - i < _MOST_PARTS:
        last, word = words[end - 1], words[end]
        if (
            word.surface in ("・", "=", ".")
            and end + 1 < len(words)
            and is_foreign(last)
            and is_foreign(words[end + 1])
        ):
            end += 2
        elif word.start == last.end and (word.pos in _IN_NAMES or is_foreign(word)) and _continues(words, i, end):
            end += 1
        else:
            break
    return end


def _continues(words: list[Word], first: int, i: int) -> bool:
    word, last = words[i], words[i - 1]
    if word.detail in _NO_NAME:
        return False
    titled = [other.detail for other in words[i + 1 : i + 3] if other.pos in NOMINAL]
    if is_foreign(last) and is_foreign(word):
        run = next((other for other in words[i + 1 : i + 4] if not is_foreign(other)), word)
        return (
            last.detail != "person"
            and word.detail != "person"
            and (run.detail == "title" or words[i - 2].surface == "・")
        )
    if i - first > 2:
        return False
    surname = words[first].detail in ("姓", "person", "地名")
    if word.detail == "名" or (word.detail in ("姓", "person") and surname and i == first + 1):
        return True
    return surname and _is_given_name(word, last, i - first, "title" in titled and words[i + 1].pos in NOMINAL)


def _is_given_name(word: Word, last: Word, place: int, titled: bool) -> bool:
    """斉藤和 has one letter of the given name, and 長友佑都 its last; before a title, any short word will do."""
    if not _KANJI.match(word.surface) or word.surface in grammar.AFTER_NAMES or word.surface in grammar.AFTER_PLACES:
        return False
    if word.detail == "サ変可能" or word.subpos == "数詞" or word.surface in grammar.BEFORE_TITLES:
        return False
    if titled or len(word.surface) > 1:
        return titled and len(word.surface) <= 2
    if place == 1:
        return word.pos == "名詞" and last.detail != "地名" and word.detail in ("一般", "unknown", "地名")
    return len(last.surface) == 1
