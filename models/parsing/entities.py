"""Names and quantities: those that the lexicon knows, and people whom only the context reveals."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from models.parsing import grammar
from models.parsing.lexicon import GUIDES, Entry, Lexicon
from models.parsing.records import Entity, Word
from models.parsing.words import NOMINAL, join

_PERSONAL = frozenset({"姓", "名"})
_FOREIGN = re.compile(r"[ァ-ー]{2,}|[A-Z]")
_KANJI = re.compile("[一-鿿々]")
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十百千]+(?![塁、・])")
_DASH = re.compile("[xX]?[-―−–—‐ー対]")
_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_NAMED = frozenset({"person", "team", "place", "organisation", "play"})


@dataclass(slots=True)
class Cast:
    """The teams and people that a text has named so far, which tell namesakes apart."""

    teams: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)
    strangers: set[str] = field(default_factory=set)


def recognise(text: str, words: list[Word], entries: dict[int, Entry], lexicon: Lexicon, cast: Cast) -> list[Word]:
    """The words, with each name joined into one and each entity attached."""
    found: list[Word] = []
    i = 0
    while i < len(words):
        word, after = words[i], i + 1
        if word.pos in NOMINAL:
            entry = entries.get(word.start)
            if end := _person_end(words, i, found, cast):
                word, after = _person(text, words[i:end], entries, found, lexicon, cast), end
            elif entry is None:
                word = _unlisted(words, i, lexicon)
            elif entry.kind not in GUIDES:
                word = _with_entity(word, entry.kind, entry.ids)
            if word.detail == "team" and word.entity:
                cast.teams.update(word.entity.ids)
        found.append(word)
        i = after
    return found


def _with_entity(word: Word, kind: str, ids: tuple[str, ...] = (), team: str = "") -> Word:
    value = word.surface if kind in _NAMED else plain_quantity(word.surface, kind)
    return replace(word, detail=kind, entity=Entity(kind, word.surface, word.start, word.end, ids, value, team))


def _unlisted(words: list[Word], i: int, lexicon: Lexicon) -> Word:
    word = words[i]
    if word.surface in lexicon.initials and any(other.detail == "score" for other in words[max(i - 1, 0) : i + 2]):
        return _with_entity(word, "team", (lexicon.initials[word.surface],))
    if word.subpos == "固有名詞":
        return _with_entity(word, "place" if word.detail == "地名" else "organisation")
    return word


def _person_end(words: list[Word], i: int, before: list[Word], cast: Cast) -> int:
    """The index after the personal name that starts at `i`, or 0 if none does."""
    word = words[i]
    if word.detail == "person" or word.detail in _PERSONAL or word.surface in cast.strangers:
        end = _name_end(words, i)
        return 0 if end < len(words) and _names_a_body(word, words[end]) else end
    if not _could_be_name(word):
        return 0
    end = _name_end(words, i)
    if end < len(words) and words[end].detail == "title":
        return end if _is_titled(words[i:end], words[end]) else 0
    introduced = len(before) > 1 and before[-1].surface == "・" and before[-2].detail in ("team", "role")
    alone = end == len(words) or words[end].pos not in NOMINAL
    return end if introduced and alone and word.detail != "team" else 0


def _could_be_name(word: Word) -> bool:
    if word.subpos == "固有名詞" or word.detail == "unknown":
        return word.subpos != "数詞"
    return word.detail == "一般" and word.pos == "名詞"


def _is_titled(name: list[Word], title: Word) -> bool:
    """森下選手 is a person, while 阪神監督, 日本代表 and 現役選手 are not."""
    word = name[-1]
    if title.surface == "代表" or word.detail == "team" or word.surface in grammar.BEFORE_TITLES:
        return False
    if word.subpos == "固有名詞" or word.detail == "unknown" or len(name) > 1:
        return True
    return not word.surface.endswith(tuple(grammar.PEOPLE_SUFFIXES | grammar.BODY_SUFFIXES)) and title.surface not in (
        "コーチ",
        "さん",
        "ちゃん",
        "部長",
    )


def _names_a_body(word: Word, after: Word) -> bool:
    """山口県 and 沢村賞 name no person."""
    return after.start == word.end and after.surface in grammar.AFTER_PLACES


def _name_end(words: list[Word], i: int) -> int:
    end = i + 1
    while end < len(words) and end - i < 5:
        last, word = words[end - 1], words[end]
        if word.surface in "・=." and end + 1 < len(words) and _foreign(last) and _foreign(words[end + 1]):
            end += 2
        elif word.start == last.end and end - i < 3 and _continues_name(words, i, end):
            end += 1
        else:
            break
    return end


def _foreign(word: Word) -> bool:
    return word.detail not in GUIDES and word.detail not in ("team", "play") and bool(_FOREIGN.fullmatch(word.surface))


def _continues_name(words: list[Word], first: int, i: int) -> bool:
    word, surname = words[i], words[first].detail in ("姓", "person")
    if word.detail == "名" or (word.detail in ("姓", "person") and surname and i == first + 1):
        return words[first].detail != "team"
    if not surname or word.pos not in NOMINAL or word.detail in GUIDES or not _KANJI.match(word.surface):
        return False
    if word.surface in grammar.AFTER_NAMES or word.detail in ("サ変可能", "team", "play") or word.subpos == "数詞":
        return False
    following = words[i + 1 : i + 3]
    if any(other.detail == "title" for other in following) and following[0].pos in NOMINAL:
        return len(word.surface) <= 2
    if len(word.surface) > 1:
        return False
    # 斉藤和 has a letter of the given name, and 長友佑都 the last of it.
    return (
        word.pos == "名詞" and word.detail in ("一般", "unknown", "地名")
        if i == first + 1
        else len(words[i - 1].surface) == 1
    )


def _person(
    text: str, parts: list[Word], entries: dict[int, Entry], before: list[Word], lexicon: Lexicon, cast: Cast
) -> Word:
    word = join(text, parts, parts[0].start, parts[-1].end, "person")
    # A foreign player is listed by surname, which comes last.
    listed = entries.get(parts[-1].start) if len(parts) == 1 or _foreign(parts[-1]) else None
    ids = listed.ids if listed and listed.kind == "person" else ()
    team = _team_before(before)
    ids = _narrowed(ids, team, word.surface, lexicon, cast)
    if len(ids) == 1:
        cast.people.add(ids[0])
    elif not ids:
        cast.strangers.update(part.surface for part in (parts[0], parts[-1]) if len(part.surface) > 1)
    return _with_entity(word, "person", () if len(parts) == 1 and word.surface in cast.strangers else ids, team)


def _team_before(before: list[Word]) -> str:
    """The team in 広島・栗林, 阪神の森下 or ロッテの先発・小島."""
    for word in reversed(before[-5:]):
        if word.detail == "team" and word.entity:
            return word.entity.ids[0] if word.entity.ids else word.surface
        if word.surface not in ("・", "の") and word.detail != "role":
            break
    return ""


def _narrowed(ids: tuple[str, ...], team: str, name: str, lexicon: Lexicon, cast: Cast) -> tuple[str, ...]:
    if team:
        # A surname on another team is another person; a full name there has moved.
        return tuple(i for i in ids if lexicon.teams.get(i) == team) or (ids if len(ids) == 1 and len(name) > 3 else ())
    if len(ids) < 2:
        return ids
    return (
        tuple(i for i in ids if i in cast.people) or tuple(i for i in ids if lexicon.teams.get(i) in cast.teams) or ids
    )


def plain_quantity(text: str, kind: str) -> str:
    """10回 for 十回, and 3-2 for 3対2."""
    if kind == "score":
        return _DASH.sub("-", text).rstrip("xX")
    return _KANJI_NUMBER.sub(lambda match: str(_number(match[0])), text.replace("初回", "1回"))


def _number(kanji: str) -> int:
    total = digits = 0
    for letter in kanji:
        if letter in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[letter], 0
        else:
            digits = digits * 10 + _DIGITS[letter]
    return total + digits
