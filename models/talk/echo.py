"""The user's own words that a reply may say back: a topic noun, a name, a clause or an opinion."""

import re
from collections.abc import Iterable, Sequence, Set

import numpy as np

from models.talk import house, persona
from models.talk.lexicon import holds, words
from models.talk.line import Line
from models.talk.reflection import Clause, is_users_own, opinion, question, reflect
from models.talk.text import Word, read_words
from models.talk.topics import IN_COMPOUND
from models.tokens import Token, is_in_dictionary
from models.vectors.table import VectorTable
from models.vectors.words import key_of

_VAGUE = frozenset({"abstract", "person", "time", "premises", "season"})  # Topics whose nouns say little alone.
_SHORT_KANA = re.compile("[ぁ-んァ-ヶーA-Za-z]{1,4}")  # Most slang is, and the dictionary has none of its disguises.
_LEAST_LEAD = 0.02  # In cosine, of the nearest harmless word over the nearest unfit one.


class Echo:
    """No list has all slang, so a word is repeated only on grounds that it is harmless, and never for want of any."""

    def __init__(self, table: VectorTable, common: Iterable[str], names: Set[str]) -> None:
        unfit = words("taboo_words") | words("unfit_stems") | words("insult_words")
        self._table, self._names = table, names
        self._harmless = {*common, *(word for topic in house.topics().values() for word in topic.words)} - unfit
        self._near_harmless, self._near_unfit = (
            np.stack([table.word(word) for word in {""} | (kind & table.index.keys())])
            for kind in (self._harmless, unfit)
        )

    def allows(self, noun: Word) -> bool:
        if not persona.may_echo(noun.tokens):
            return False
        if noun.text in self._names or noun.text in self._harmless or noun.key in self._harmless:
            return True
        spans = self._table.spans(noun.tokens)
        is_whole = "".join(reversed(spans)) in (noun.text, noun.key)
        tokens = [token for token in noun.tokens if token.lemma not in ("御", "さん")]
        parts = spans if is_whole else [key_of(token) for token in tokens]
        is_spelled_out = len(parts) > 1 and any(map(_is_fragment, tokens))
        return not is_spelled_out and all(map(self._is_harmless, parts))

    def slots(self, line: Line) -> dict[str, str]:
        """What each slot of a house saying stands for. A slot that the line cannot fill is left out."""
        if persona.is_group(line.tokens) or holds(line.tokens, "insult_words"):
            return {}
        found = {
            "it": self._topic(line),
            "name": self._name(line),
            "said": self._clause(reflect(line.tokens, self._names)),
            "asked": self._clause(question(line.tokens, self._names)),
            "view": self._clause(opinion(line.tokens, self._names)),
        }
        return {slot: text for slot, text in found.items() if text}

    def _topic(self, line: Line) -> str:
        """The last noun that has a topic or is long, or else the last noun, with what qualifies it."""
        vague = {m.place for m in line.mentions if m.topic in _VAGUE}
        known = {m.place for m in line.mentions if m.sureness > IN_COMPOUND} - vague
        phrases = {
            place: self._qualifier(line, place) + noun.text
            for place, noun in line.nouns.items()
            if self._is_a_topic(noun, is_named=place in line.names, is_known=place in known)
            and _stands_alone(line, place, is_known=place in known)
        }
        heads = [place for place in phrases if place in known or not _owns(line, place)]
        telling = [place for place in heads if place not in vague or phrases[place] != line.nouns[place].text]
        best = max(telling, key=lambda place: (place in known or len(phrases[place]) > 3, place), default=None)
        return "" if best is None else phrases[best]

    def _is_a_topic(self, noun: Word, *, is_named: bool, is_known: bool) -> bool:
        """A noun such as 引退 would be a claim. One such as 鷹 or インドカレー holds a name, but is none."""
        is_name = is_named and not (is_known and noun.tokens[-1].subpos != "固有名詞")
        is_noun = is_known or (len(noun.text) > 1 and not re.search("[ぁ-ん]$", noun.text))  # Not a misread verb.
        return is_noun and not is_name and not holds(noun.tokens, "result_words") and self.allows(noun)

    def _qualifier(self, line: Line, place: int) -> str:
        """The ギターの of ギターの練習, the 海と of 海と山, or an adjective."""
        start = place + 1 - len(line.nouns[place].tokens)
        other = line.nouns.get(start - 2)
        if other and line.tokens[start - 1].surface in ("の", "と", "や"):
            is_fit = self._is_a_topic(other, is_named=start - 2 in line.names, is_known=start - 2 not in line.names)
            return other.text + line.tokens[start - 1].surface if is_fit else ""
        modifier = _adjective(line.tokens[:start])
        is_fit = all(self._is_harmless(key_of(token)) for token in modifier[:1]) and not holds(modifier, "result_words")
        return "".join(token.surface for token in modifier) if is_fit else ""

    def _name(self, line: Line) -> str:
        """The first name, without what runs on from it: 森下ホームラン would tell a result."""
        for noun in (line.nouns[place] for place in sorted(line.names)):
            for size in range(len(noun.tokens), 0, -1):
                text = "".join(token.surface for token in noun.tokens[:size])
                is_proper = size == len(noun.tokens) and all(token.subpos == "固有名詞" for token in noun.tokens)
                if (text in self._names or is_proper) and self.allows(Word(text, noun.tokens[:size])):
                    return text
        return ""

    def _clause(self, clause: Clause | None) -> str:
        if clause is None:
            return ""
        content = (
            word for word in read_words(clause.tokens) if word.pos not in ("助詞", "助動詞", "補助記号", "接尾辞")
        )
        return clause.text if all(map(self._may_stand_in_clause, content)) else ""

    def _may_stand_in_clause(self, word: Word) -> bool:
        if not word.tokens:
            return self._is_harmless(word.key)
        return self.allows(word) or (len(word.tokens) == 1 and is_users_own(word.tokens[0]))

    def _is_harmless(self, key: str) -> bool:
        if key in self._harmless:
            return True
        if key not in self._table.index:
            return not _SHORT_KANA.fullmatch(key) and is_in_dictionary(key)
        vector = self._table.word(key)
        return bool((self._near_harmless @ vector).max() > (self._near_unfit @ vector).max() + _LEAST_LEAD)


def _is_fragment(token: Token) -> bool:
    """A kana or two that may be part of a disguised word."""
    return bool(
        re.fullmatch("[ぁ-んァ-ヶA-Za-z]", token.surface) or re.fullmatch("[ぁ-んァ-ヶA-Za-z]{1,2}", key_of(token))
    )


def _stands_alone(line: Line, place: int, *, is_known: bool) -> bool:
    """Whether a noun is neither half a verb (新調した) nor, perhaps, cut from a longer word (見た目, 会議長すぎ)."""
    after = "".join(token.lemma for token in line.tokens[place + 1 : place + 2])
    start = place + 1 - len(line.nouns[place].tokens)
    is_loose = start > 0 and len(line.nouns[place].text) == 1 and line.tokens[start - 1].pos not in ("助詞", "補助記号")
    return not is_loose and (is_known or after not in ("為る", "過ぎる", "過ぎ"))


def _owns(line: Line, place: int) -> bool:
    return any(token.surface == "の" for token in line.tokens[place + 1 : place + 2])


def _adjective(tokens: Sequence[Token]) -> Sequence[Token]:
    """The 新しい or 静かな that ends some tokens, unless it has a subject of its own."""
    kinds = [token.surface if token.surface == "な" else token.pos for token in tokens]
    size = 2 if kinds[-2:] == ["形状詞", "な"] else int(kinds[-1:] == ["形容詞"] and tokens[-1].surface.endswith("い"))
    is_alone = len(tokens) == size or kinds[-size - 1] in ("補助記号", "副詞") or tokens[-size - 1].surface in "はも"
    return tokens[-size:] if size and is_alone and persona.is_sayable(tokens[-size]) else ()
