"""Marking text with terms. Reports and questions go through the same code, so their terms agree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from knowledge.domain.pack import Pack, Player
from knowledge.domain.spelling import plain_kanji
from knowledge.language.numbers import NUMBER, plain_number
from knowledge.language.vocabulary import Vocabulary
from models.parsing.records import Entity, Frame, Sentence, Word
from models.tokens import tokenise

_NAMES = ("person", "team", "organisation")
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "代名詞", "副詞")
_NUMERALS = "0123456789一二三四五六七八九十何"
_VALUE = re.compile(f"({NUMBER})(?=(.?))")
_NEGATION = re.compile(
    r"(?:て|で|し|され|でき|られ)?い?(?:な[かいくし]|ず|ません|ん(?!だ))|ならず|[をは]逃[しす]|に失敗"
)
_KATAKANA = re.compile("[ァ-ヶー・]+")
_KANJI_COUNTERS = "回点人度番試戦本連位勝敗号打者球死"  # Before any other character, a kanji numeral is part of a word.
_TELLING_NUMBER = 13  # A number this large tells a fact apart whatever its unit: 2000本 is 2000安打.
_REMEMBERED = 50_000


class Mark(NamedTuple):
    """The terms that a stretch of text stands for. `concepts` has the wider ones too, and `role` is who does them."""

    start: int
    end: int
    terms: tuple[str, ...]
    concepts: frozenset[str] = frozenset()
    role: str = ""
    negated: bool = False


class Marker:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.vocabulary = Vocabulary(pack)
        self._phrases: dict[str, list[str]] = defaultdict(list)
        for phrase in sorted(self.vocabulary.labels, key=len, reverse=True):
            self._phrases[phrase[0]].append(phrase)
        # How phrases can begin. Most places begin none, and are passed over at the cost of two look-ups.
        numbered = {phrase[0] + digit for phrase in self.vocabulary.labels if phrase[1:2] == "#" for digit in _NUMERALS}
        self._openings = {*_NUMERALS, *numbered, *(phrase[:2] for phrase in self.vocabulary.labels)}
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._plain = lru_cache(_REMEMBERED)(self._plain_term)
        self._parts = lru_cache(_REMEMBERED)(self._name_parts)
        self.sounds = lru_cache(_REMEMBERED)(_sounds)
        self._surnames = lru_cache(_REMEMBERED)(self._surname)

    def mark(self, start: int, end: int, terms: tuple[str, ...], *, negated: bool = False) -> Mark:
        return Mark(start, end, terms, *self.vocabulary.meaning(terms), negated)

    def phrases(self, sentence: Sentence) -> list[Mark]:
        """The concepts and cues, by the longest listed phrase at each place."""
        text, openings, labels = sentence.text, self._openings, self.vocabulary.labels
        marks: list[Mark] = []
        ends, position = {word.end for word in sentence.words}, 0
        for word in sentence.words:
            if word.end <= position:
                continue
            listed = (labels.get(word.base) or labels.get(word.lemma)) if word.start >= position else None
            is_compound = word.entity is not None and word.entity.kind not in _NAMES  # 逆転勝ち holds two phrases.
            for start in range(max(position, word.start), word.end if is_compound else max(position, word.start) + 1):
                if start >= position and (listed or text[start] in openings or text[start : start + 2] in openings):
                    end, terms = self._longest(text, start, word, None if is_compound else ends, listed)
                    if terms:
                        marks.append(self.mark(start, end, terms, negated=bool(_NEGATION.match(text, end))))
                        position = end
                listed = None
        return marks

    def word_terms(self, word: Word) -> tuple[str, ...]:
        """A content word or a name, as terms of its own."""
        if entity := word.entity:
            if entity.kind == "person":
                return (self.surname(entity),)
            if entity.kind in ("team", "organisation", "place"):
                return (f"@{team}",) if (team := self.team_id(entity)) else self._parts(word.surface)
            if word.surface[0].isdigit():
                return ()
        if word.pos not in _CONTENT or word.subpos == "数詞":
            return ()
        return (self._plain(word.surface if word.subpos == "固有名詞" else word.lemma),)

    def values(self, text: str) -> Iterator[Mark]:
        """Each number, first with its unit's first character and then bare: 十回 is 10回 and 10."""
        for found in _VALUE.finditer(text):
            number, unit = plain_number(found[1]), found[2].strip()
            if found[1][0].isdigit() or (unit and unit in _KANJI_COUNTERS):
                is_telling = not number.isdigit() or len(number) > 2 or int(number) >= _TELLING_NUMBER
                yield Mark(found.start(), found.end() + len(unit), (number,) if is_telling else (number + unit, number))
        for word, plain in self.vocabulary.numbered_spellings:
            if (start := text.find(word)) >= 0:
                yield Mark(start, start + len(word), (plain[:2],))

    def pattern_terms(self, frame: Frame) -> list[str]:
        """The frame's P-A patterns, as predicate|case|argument, with synonyms folded."""
        predicate = self._plain(frame.predicate)
        arguments = [a for a in frame.arguments if a.case in ("ガ", "ヲ", "ニ") and not a.wh]
        return [f"{predicate}|{a.case}|{self._head_term(a.head, a.entity)}" for a in arguments]

    def team_id(self, entity: Entity) -> str:
        return entity.ids[0] if entity.kind == "team" and entity.ids else ""

    def players(self, entity: Entity) -> list[Player]:
        return [player for name in entity.ids if (player := self.pack.player(name))]

    def surname(self, entity: Entity) -> str:
        """The part of a person's name that every way of writing it shares."""
        return self._surnames(plain_kanji(entity.value or entity.text), entity.ids)

    def _surname(self, name: str, ids: tuple[str, ...]) -> str:
        if surnames := [plain_kanji(player.surname) for known in ids if (player := self.pack.player(known))]:
            return name if name in surnames else surnames[0]
        if len(parts := re.split(r"[・.= ]", name)) > 1:
            return (parts[0] if " " in name else parts[-1]) or name
        first = tokenise(name)[:1] if len(name) > 2 and not re.fullmatch("[ァ-ヶー]+", name) else []
        return first[0].surface if first else name

    def _head_term(self, head: str, entity: Entity | None) -> str:
        if entity and entity.kind == "person":
            return self.surname(entity)
        return (entity and self.team_id(entity)) or self._plain(head)

    def _name_parts(self, name: str) -> tuple[str, ...]:
        """A long name by its words, since people shorten it: 駒大苫小牧 to 苫小牧."""
        parts = [token.surface for token in tokenise(name) if token.pos == "名詞"]
        return tuple(map(self._plain, parts or [name]))

    def _plain_term(self, word: str) -> str:
        sense = self.pack.sense(word)
        return plain_kanji(self.vocabulary.spellings.get(sense, sense)).lower().strip("=#~@?&| ") or "_"

    def _longest(
        self, text: str, start: int, word: Word, ends: set[int] | None, listed: tuple[str, ...] | None
    ) -> tuple[int, tuple[str, ...]]:
        """`listed` are the terms of the word's dictionary form. A short phrase must stop at one of `ends`."""
        best, terms = (word.end, listed) if listed else (0, ())
        letter = text[start]
        if start and letter.isdigit() and text[start - 1].isdigit():
            return best, terms
        for first in (letter, "#") if letter in _NUMERALS else (letter,):
            found = (self._patterns.get(first) or self._pattern(first)).match(text, start)
            if not found or not found.lastindex:
                continue
            end = found.end()
            if end >= best and (ends is None or end in ends or (end > word.end and end - start > 2)):
                labels = self.vocabulary.labels[self._phrases[first][found.lastindex - 1]]
                best, terms = end, labels if end > best or labels == terms else tuple(dict.fromkeys(terms + labels))
            if letter in _NUMERALS[10:-1] and end > start + 1:
                break  # 四球 is a word, and not four pitches.
        # A phrase may begin with a name, as 沢村賞 does, but a name alone is no phrase.
        return best, () if best <= word.end and word.entity and word.entity.kind in ("person", "team") else terms

    def _pattern(self, first: str) -> re.Pattern[str]:
        """All phrases that begin with one character. They are compiled when first met, which keeps start-up short."""
        number = f"(?:{NUMBER}|何)"
        # The empty group comes last, so that a phrase that fails at once costs no bookkeeping.
        rests = (re.escape(phrase[1:]).replace(r"\#", number) + "()" for phrase in self._phrases[first])
        self._patterns[first] = re.compile(f"{number if first == '#' else re.escape(first)}(?:{'|'.join(rests)})")
        return self._patterns[first]


def _sounds(name: str) -> tuple[str, ...]:
    """The readings of a surname and a given name, if the first is known. UniDic's lemma of a name is its reading."""
    if _KATAKANA.fullmatch(name):
        given, _, family = name.rpartition("・")
        return family, given.replace("・", "")
    parts = [token.lemma for token in tokenise(name)]
    family, given = [part if _KATAKANA.fullmatch(part) else "" for part in (*parts, "", "")[:2]]
    return (family, given) if family else ()
