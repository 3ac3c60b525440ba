"""Marking a sentence with terms. Reports and questions go through the same code, so their terms agree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.domain.pack import Pack, Player
from knowledge.domain.spelling import plain_kanji
from knowledge.language.numbers import NUMBER, plain_number
from knowledge.language.vocabulary import Vocabulary
from models.parsing.records import Entity, Frame, Sentence, Word
from models.tokens import tokenise

NAMES = ("person", "team", "organisation", "place")
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "代名詞", "副詞")
_NUMERALS = "0123456789一二三四五六七八九十何"
_VALUE = re.compile(f"({NUMBER})(?=(.?))")
_NEGATION = re.compile(
    r"(?:て|で|し|され|でき|られ)?い?(?:な[かいくし]|ず|ません|ん(?!だ))|ならず|[をは]逃[しす]|に失敗"
)
_KANJI_COUNTERS = "回点人度番試戦本連位勝敗号打者球死"  # Before any other character, a kanji numeral is part of a word.
_TELLING_NUMBER = 13  # A number this large tells a fact apart whatever its unit: 2000本 is 2000安打.


class Mark(NamedTuple):
    """Terms that a stretch of text stands for."""

    start: int
    end: int
    terms: tuple[str, ...]
    negated: bool = False


class Marker:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.vocabulary = Vocabulary(pack)
        self._phrases: dict[str, list[str]] = defaultdict(list)
        for phrase in sorted(self.vocabulary.labels, key=len, reverse=True):
            self._phrases[phrase[0]].append(phrase)
        self._patterns: dict[str, re.Pattern[str]] = {}

    def phrases(self, sentence: Sentence) -> list[Mark]:
        """The concepts and cues, by the longest listed phrase at each place."""
        marks: list[Mark] = []
        ends, position = {word.end for word in sentence.words}, 0
        for word in sentence.words:
            position = max(position, word.start)
            is_name = bool(word.entity and word.entity.kind in ("person", "team"))
            while position < word.end:
                # A phrase may begin with a name, as 沢村賞 does, but a name alone is no phrase.
                if (mark := self._longest(sentence.text, position, word, ends)) and (
                    not is_name or mark.end > word.end
                ):
                    marks.append(mark)
                elif not _is_compound(word):
                    break
                position = mark.end if mark else position + 1
        return marks

    def words(self, sentence: Sentence) -> Iterator[Mark]:
        """The content words and names, each as a term of its own."""
        for word in sentence.words:
            entity = word.entity
            if entity and entity.kind == "person":
                yield Mark(word.start, word.end, (self.surname(entity),))
            elif team := entity and self.team_id(entity):
                yield Mark(word.start, word.end, (f"@{team}",))
            elif entity and entity.kind in NAMES:
                yield Mark(word.start, word.end, self._name_parts(word.surface))
            elif word.pos in _CONTENT and word.subpos != "数詞" and not (entity and word.surface[0].isdigit()):
                yield Mark(word.start, word.end, (self.word_term(word),))

    def values(self, sentence: Sentence) -> Iterator[Mark]:
        """Each number, first with its unit's first character and then bare: 十回 is 10回 and 10."""
        for found in _VALUE.finditer(sentence.text):
            number, unit = plain_number(found[1]), found[2].strip()
            if found[1][0].isdigit() or (unit and unit in _KANJI_COUNTERS):
                telling = not number.isdigit() or len(number) > 2 or int(number) >= _TELLING_NUMBER
                yield Mark(found.start(), found.end() + len(unit), (number,) if telling else (number + unit, number))
        for word in sentence.words:
            if (plain := self.vocabulary.spellings.get(word.surface)) and plain[0].isdigit():
                yield Mark(word.start, word.end, (plain[:2],))

    def pattern_terms(self, frame: Frame) -> list[str]:
        """The frame's P-A patterns, as predicate|case|argument, with synonyms folded."""
        predicate = self.pack.sense(frame.predicate)
        arguments = [a for a in frame.arguments if a.case in ("ガ", "ヲ", "ニ") and not a.wh]
        return [f"{predicate}|{a.case}|{self._head_term(a.head, a.entity)}" for a in arguments]

    def word_term(self, word: Word) -> str:
        spelling = word.surface if word.pos == "名詞" and word.subpos == "固有名詞" else word.lemma
        return self._plain(self.pack.sense(spelling))

    def team_id(self, entity: Entity) -> str:
        return entity.ids[0] if entity.kind == "team" and entity.ids else ""

    def players(self, entity: Entity) -> list[Player]:
        return [player for name in entity.ids if (player := self.pack.player(name))]

    def surname(self, entity: Entity) -> str:
        """The part of a person's name that every way of writing it shares."""
        name = entity.value or entity.text
        if surnames := [player.surname for player in self.players(entity)]:
            return plain_kanji(next((s for s in surnames if plain_kanji(s) == plain_kanji(name)), surnames[0]))
        if len(parts := re.split(r"[・.=]", name)) > 1:
            return parts[-1] or name
        first = tokenise(name)[:1] if len(name) > 2 and not re.fullmatch("[ァ-ヶー]+", name) else []
        return plain_kanji(first[0].surface if first else name)

    def _head_term(self, head: str, entity: Entity | None) -> str:
        if entity and entity.kind == "person":
            return self.surname(entity)
        return (entity and self.team_id(entity)) or self.pack.sense(head)

    def _name_parts(self, name: str) -> tuple[str, ...]:
        """A long name by its words, since people shorten it: 駒大苫小牧 to 苫小牧."""
        return tuple(self._plain(token.surface) for token in tokenise(name) if token.pos == "名詞") or (name,)

    def _plain(self, word: str) -> str:
        return plain_kanji(self.vocabulary.spellings.get(word, word)).lower().strip("=#~@?&|") or "_"

    def _longest(self, text: str, start: int, word: Word, ends: set[int]) -> Mark | None:
        found = [
            (end, terms)
            for end, terms in self._matches(text, start)
            if end in ends or _is_compound(word) or (end > word.end and end - start > 2)
        ]
        if start == word.start:
            labels = self.vocabulary.labels
            inflected = word.pos in ("動詞", "形容詞", "助動詞")
            terms = labels.get(word.base) or (labels.get(word.lemma) if inflected or word.pos == "名詞" else None)
            found += [(word.end, terms)] if terms else []
        if not found:
            return None
        end = max(end for end, _ in found)
        terms = tuple(dict.fromkeys(term for at, terms in found if at == end for term in terms))
        return Mark(start, end, terms, bool(_NEGATION.match(text, end)))

    def _matches(self, text: str, start: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        character = text[start]
        inside_number = start > 0 and character.isdigit() and text[start - 1].isdigit()
        for first in () if inside_number else (character, "#") if character in _NUMERALS else (character,):
            if first in self._phrases and (found := self._pattern(first).match(text, start)) and found.lastindex:
                yield found.end(), self.vocabulary.labels[self._phrases[first][found.lastindex - 1]]
                if not character.isdigit() and found.end() > start + 1:
                    return  # 四球 is a word, and not four pitches.

    def _pattern(self, first: str) -> re.Pattern[str]:
        """All phrases that begin with one character. They are compiled when first met, which keeps start-up short."""
        if first not in self._patterns:
            number = f"(?:{NUMBER}|何)"
            rests = (re.escape(phrase[1:]).replace(r"\#", number) for phrase in self._phrases[first])
            head = number if first == "#" else re.escape(first)
            self._patterns[first] = re.compile(f"{head}(?:{'|'.join(f'({rest})' for rest in rests)})")
        return self._patterns[first]


def _is_compound(word: Word) -> bool:
    """The analyser keeps 逆転勝ち and 21号 whole, and such a word may hold several phrases."""
    return word.entity is not None and word.entity.kind not in ("person", "team", "organisation")
