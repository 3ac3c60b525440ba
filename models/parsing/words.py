"""MeCab's tokens, with the lexicon's names, terms and quantities kept whole.

The lexicon is laid over MeCab's output instead of being compiled into a user dictionary, so an operator's additions
need no build step, and a name that is also an ordinary word can be judged by its neighbours.
"""

import csv
import re
from functools import cache, lru_cache
from itertools import accumulate
from sys import intern
from typing import Any, NamedTuple

import fugashi
import unidic_lite

from models.parsing import grammar
from models.parsing.lexicon import Entry, Lexicon
from models.parsing.records import Word

NOMINAL = frozenset({"名詞", "接尾辞", "接頭辞", "代名詞", "形状詞", "記号"})
_NAMES = frozenset({"person", "team", "place"})
_UNLISTED = Entry("")
_INFLECTIONS = frozenset({"た", "て", "ます", "まし", "たい", "ながら"})
# MeCab stops at a NUL, and cannot be given a lone surrogate.
_UNREADABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
# 誰も, 何か and いつでも ask nothing.
_INDEFINITE = re.compile("も|でも|か[^ならねいしどわ分知教?。]|とか|しろ")
_KATAKANA = re.compile("[ァ-ー]+")
_KANJI_WORD = re.compile("[一-龥]{2,}")
_BEFORE_ENDING = re.compile("[一-龥][ったげ]")
_HIRAGANA = re.compile("[ぁ-ゖー]{3,}")
_AFTER_NAME = re.compile(
    "[^ぁ-ゖ]|$|[はがのもをにとでへやどだ]|って|から|かっ|かて|まけ|うっ|なげ|せん|きょう|きのう|くん|さん|なん"
)


class Match(NamedTuple):
    """A stretch of text that the lexicon knows."""

    start: int
    end: int
    entry: Entry


@cache
def _tagger() -> Any:
    folder = unidic_lite.DICDIR
    return fugashi.GenericTagger(f'-r "{folder}/mecabrc" -d "{folder}" -O ""')


@lru_cache(maxsize=20_000)
def _fields(line: str) -> tuple[str, str, str, str, str, str, str, str]:
    surface, _, features = line.partition("\t")
    f = features.split(",", 21)
    if '"' in features[: -len(f[-1])]:  # Rarely does a field that we read hold a comma.
        f = next(csv.reader([features]))
    if len(f) < 21:  # A word that UniDic lacks.
        pos = "名詞" if f[0] == "記号" or (f[0] == "補助記号" and surface.isalnum()) else f[0]
        return surface, surface, pos, f[1], "unknown", "", surface, surface
    lemma, base = f[7].partition("-")[0] or surface, f[10]
    if f[0] == "動詞" and len(f[20]) == len(f[6]) + 1 and f[4].startswith("下一段") and len(base) > 2:
        base = base[:-2] + lemma[-1]  # The potential 打てる is a form of 打つ.
    elif surface == "放っ":
        lemma = base = "放つ"  # UniDic often takes it for 放る, which news hardly uses.
    elif f[0] == "動詞" and base.endswith("ずる"):
        base = base[:-2] + "じる"
    detail = f[3] if f[3] in ("姓", "名") else f[2]
    form = f[5].partition("-")[0].strip("*")
    return surface, lemma, intern(f[0]), intern(f[1]), intern(detail), intern(form), base, f[17]


def tag(text: str) -> list[Word]:
    """MeCab's tokens with their offsets."""
    text = _UNREADABLE.sub(" ", text)
    words, end = [], 0
    for line in _tagger().parse(text).split("\n")[:-1]:
        fields = _fields(line)
        start = text.find(fields[0], end)
        end = start + len(fields[0])
        words.append(Word(*fields, start, end))
    return words


def segment(text: str, words: list[Word], lexicon: Lexicon) -> tuple[list[Word], dict[int, Entry]]:
    """MeCab's tokens joined into words, and the lexicon's entry for each that has one, by the word's offset."""
    ends = {word.end: i for i, word in enumerate(words)}
    matches = _matches(text, words, ends, lexicon)
    if cutting := [match for match in matches if match.end not in ends]:
        words = tag(_masked(text, cutting))
        matches = _rematch(text, words, cutting, lexicon)
    return _merged(text, words, matches), {match.start: match.entry for match in matches}


def _masked(text: str, matches: list[Match]) -> str:
    """A pronoun in each name's place lets MeCab read what follows it afresh."""
    for start, end, _ in matches:
        text = text[:start] + "彼".ljust(end - start) + text[end:]
    return text


def _rematch(text: str, words: list[Word], settled: list[Match], lexicon: Lexicon) -> list[Match]:
    ends = {word.end: i for i, word in enumerate(words)}
    found = _matches(_masked(text, settled), words, ends, lexicon)
    apart = [m for m in found if m.end in ends and not any(m.start < s.end and s.start < m.end for s in settled)]
    return sorted(settled + apart)


def _matches(text: str, words: list[Word], ends: dict[int, int], lexicon: Lexicon) -> list[Match]:
    matches, covered = [], 0
    openings, entries, counting = lexicon.openings, lexicon.entries, lexicon.quantity_letters
    for i, word in enumerate(words):
        start = word.start
        if start < covered:
            continue
        listed = text[start : start + 2] in openings or word.surface in entries  # This spares most words the search.
        match = _spelled(text, words, i, ends, lexicon) if listed else None
        quantity = lexicon.quantity_at(text, start) if text[start] in counting and word.pos in NOMINAL else None
        if quantity and _may_end(word, quantity[0], ends) and (match is None or quantity[0] > match.end):
            match = Match(word.start, *quantity)
        if match:
            matches.append(match)
            covered = match.end
    return matches


def _may_end(first: Word, end: int, ends: dict[int, int]) -> bool:
    """A kanji numeral may be part of any word (一回り), but a digit always starts a quantity."""
    return end in ends or (first.surface.isdecimal() and end > first.end)


def _spelled(text: str, words: list[Word], first: int, ends: dict[int, int], lexicon: Lexicon) -> Match | None:
    start = words[first].start
    for end, entry in lexicon.spelled_at(text, start):
        if entry.kind in _NAMES and _HIRAGANA.fullmatch(text, start, end):
            fits = _AFTER_NAME.match(text, end) is not None and (
                end - start > 3 or not _is_verb(words, first, ends.get(end))
            )
        elif end in ends:
            fits = _fits(words, first, ends[end], entry, lexicon)
        else:
            fits = (entry.kind in _NAMES or entry.kind == "time") and _is_certain(text, start, end, ends, lexicon)
        if fits:
            return Match(start, end, entry)
    return None


def _is_verb(words: list[Word], first: int, last: int | None) -> bool:
    return last is not None and words[first].pos in ("動詞", "形容詞", "副詞", "助詞", "助動詞")


def _fits(words: list[Word], first: int, last: int, entry: Entry, lexicon: Lexicon) -> bool:
    word, following = words[last], words[last + 1].surface if last + 1 < len(words) else ""
    if entry.kind == "wh":
        return not _INDEFINITE.match("".join(other.surface for other in words[last + 1 : last + 3]))
    if entry.kind not in _NAMES:
        return word.pos != "動詞" or (first < last and following not in _INFLECTIONS)
    if following in grammar.AFTER_PLACES:
        return entry.kind == "place" or (entry.kind, following) == ("team", "出身")
    if entry.kind == "team" and _KANJI_WORD.fullmatch(word.surface) and following not in grammar.NOT_TEAMS:
        return True
    if first < last or len(word.surface) > 3 or (word.detail == "姓" and word.surface not in grammar.AFTER_NAMES):
        return True
    if word.subpos == "固有名詞" and len(word.surface) > 1 and (entry.kind != "person" or word.detail != "地名"):
        return True
    return _stands_alone(words, first, entry, lexicon)


def _stands_alone(words: list[Word], i: int, entry: Entry, lexicon: Lexicon) -> bool:
    """Whether an ordinary word is a name here: 東 and ハム are by themselves, but not in 東地区 or ハムカツ."""
    word = words[i]
    touching = [
        w for w in words[max(i - 1, 0) : i + 2] if w.pos in NOMINAL and (w.end == word.start or w.start == word.end)
    ]
    kinds = [lexicon.entries.get(other.surface, _UNLISTED).kind for other in touching]
    if _is_before_play(words, i, lexicon) and word.pos == "名詞" and word.surface not in grammar.AFTER_NAMES:
        return True
    if "title" in kinds[-1:] and touching[-1].start == word.end:
        return word.pos != "接頭辞" and word.surface not in grammar.BEFORE_TITLES
    if (
        word.detail == "副詞可能"
        or word.surface in grammar.AFTER_NAMES
        or (word.pos != "名詞" and not _KATAKANA.fullmatch(word.surface))
    ):
        return any(
            kind in ("team", "role") and other.end == word.start for kind, other in zip(kinds, touching, strict=True)
        )
    particle, noun = [*(other.surface for other in words[i + 1 : i + 3]), "", ""][:2]
    if (word.detail, particle) == ("地名", "で") or (
        word.subpos != "固有名詞" and particle == "の" and noun in grammar.CROWDS
    ):
        return False
    lenient = entry.kind != "person" or word.subpos == "固有名詞" or len(word.surface) == 1
    return all(
        (lenient and (kind or other.surface in lexicon.subjects))
        or kind in ("team", "role", "time", "wh")
        or other.subpos == "数詞"
        or other.detail in ("副詞可能", "助数詞可能")
        for kind, other in zip(kinds, touching, strict=True)
    )


def _is_before_play(words: list[Word], i: int, lexicon: Lexicon) -> bool:
    """丸ホームラン has dropped its particle. MeCab may have cut the play in two."""
    spellings = accumulate(word.surface for word in words[i + 1 : i + 3])
    is_first = i == 0 or words[i - 1].pos not in NOMINAL or words[i - 1].detail == "副詞可能"
    return is_first and any(lexicon.entries.get(spelling, _UNLISTED).kind == "play" for spelling in spellings)


def _is_certain(text: str, start: int, end: int, ends: dict[int, int], lexicon: Lexicon) -> bool:
    """A name that ends inside a token overrules MeCab if it is long or another follows (中日大島, not 中/日大/島)."""
    if text[end - 1 : end + 1] in grammar.AFTER_PLACES:
        return False  # 宮城大会 is not about 宮城大弥.
    if end - start > 2 and not _KATAKANA.fullmatch(text, start, end) and not text[start].isascii():
        return True
    # A dropped particle can make a verb of a name's end: 万波打った is no 万/波打った.
    is_verb = _BEFORE_ENDING.match(text, end) and any(verb[0] == text[end] for verb in lexicon.subjects)
    if is_verb and _KANJI_WORD.fullmatch(text, start, end):
        return True
    return end - start > 1 and any(stop in ends and stop - end > 1 for stop, _ in lexicon.spelled_at(text, end))


def _merged(text: str, words: list[Word], matches: list[Match]) -> list[Word]:
    merged, i = [], 0
    for start, end, entry in matches:
        while i < len(words) and words[i].start < start:
            merged.append(words[i])
            i += 1
        first = i
        while i < len(words) and words[i].start < end:
            i += 1
        merged.append(join(text, words[first:i], start, end, entry.kind))
    return merged + words[i:]


def join(text: str, parts: list[Word], start: int, end: int, kind: str) -> Word:
    """One noun for several tokens. Its `detail` is its class, and its `subpos` keeps whether it can take する."""
    surface = text[start:end]
    subpos = "固有名詞" if kind in _NAMES else "サ変" if parts and parts[-1].detail == "サ変可能" else "普通名詞"
    reading = "".join([part.reading for part in parts]) if parts and parts[-1].end == end else surface
    return Word(surface, surface, "名詞", subpos, kind, "", surface, reading, start, end)
