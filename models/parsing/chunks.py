"""Words grouped into phrases (bunsetsu), each with what later stages ask about it."""

import re
from dataclasses import dataclass, field

from models.parsing import grammar
from models.parsing.records import Form, Word
from models.parsing.valency import NO_CASES, Valency
from models.parsing.words import NOMINAL

QUANTITIES = frozenset({"number", "record", "score", "situation"})
TIMES = frozenset({"date", "inning", "time"})
_ACTORS = {
    "person": "person",
    "title": "person",
    "role": "person",
    "team": "team",
    "group": "team",
    "organisation": "team",
}
_KINDS = {
    "動詞": "verb",
    "形容詞": "adjective",
    "形状詞": "adjective",
    "副詞": "adverb",
    "連体詞": "determiner",
    "接続詞": "conjunction",
    "感動詞": "conjunction",
}
_COMPOUND = re.compile("|".join(sorted(grammar.COMPOUND_PARTICLES, key=len, reverse=True)))
_ENDING = re.compile("|".join(grammar.CLAUSE_ENDINGS))
_ASIDE = re.compile(r"\([^()]{0,60}\)|【[^【】]{0,30}】|\[[^\[\]]{0,30}\]")
_JOINERS = frozenset("・/-.=&~〜+%'×―−–—")
_LIGHT = frozenset({"為る", "出来る", "致す"})
_NOT_VERBAL = frozenset({"person", "team", "title", "group", "organisation", "wh", "time"})
# These narrow a phrase without changing its case.
_FOCUS = frozenset({"など", "だけ", "のみ", "ばかり", "くらい", "ぐらい", "ほど", "こそ", "なんか", "ずつ"})


@dataclass(slots=True, eq=False)
class Chunk:
    """A phrase under analysis: content words, then a tail of particles and auxiliaries, then perhaps a pause."""

    words: list[Word]
    head: Word
    kind: str
    tail: list[Word] = field(default_factory=list)
    pause: str = ""
    depth: int = 0  # Of quotation marks.
    marker: str = ""
    actor: str = ""
    time: bool = False
    form: Form | None = None
    adnominal: bool = False
    valency: Valency = NO_CASES
    index: int = 0
    parent: "Chunk | None" = None
    children: "tuple[Chunk, ...]" = ()
    markers: tuple[str, ...] = ()  # Those of the children.

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return (self.tail or self.words)[-1].end


def chunk(text: str, words: list[Word]) -> list[Chunk]:
    """Group the words, leaving out asides in brackets."""
    chunks: list[Chunk] = []
    current: Chunk | None = None
    depth = particle_end = 0
    for word in _outside_asides(text, words):
        start, pos = word.start, word.pos
        if current and text[start - 1] == " " and not (text[start - 2] + word.surface).isascii():
            current.pause = current.pause or " "
        if pos == "名詞" and current and current.kind != "noun" and (ending := _ENDING.match(text, start)):
            particle_end = ending.end()
        if pos == "補助記号" or pos == "空白":
            depth = max(depth + (word.subpos == "括弧開") - (word.subpos == "括弧閉"), 0)
            _punctuate(current, word)
        elif current and (pos == "助詞" or pos == "助動詞" or start < particle_end):
            if start >= particle_end and word.surface[0] in "にとを" and (compound := _COMPOUND.match(text, start)):
                particle_end = compound.end()
            current.tail.append(word)
            current.pause = ""
        elif not (current and not current.pause and _absorb(current, word)):
            current = Chunk([word], word, _KINDS.get(pos, "noun"), depth=depth)
            chunks.append(current)
    for each in chunks:
        describe(each)
    if chunks and _opens_with_name(chunks[0]):
        chunks[0].actor = "person"
    return chunks


def _opens_with_name(first: Chunk) -> bool:
    """メッセンジャー、完投: a headline's opening loanword is someone, even if UniDic knows it as a thing."""
    word = first.head
    return (
        first.pause == "、"
        and not first.tail
        and word.detail == "一般"
        and word.surface == word.reading
        and not first.actor
    )


def _outside_asides(text: str, words: list[Word]) -> list[Word]:
    for aside in _ASIDE.finditer(text):
        if len(aside[0]) < len(text):
            start, end = aside.span()
            words = [word for word in words if not start <= word.start < end]
    return words


def _punctuate(current: Chunk | None, mark: Word) -> None:
    if current is None:
        return
    if mark.subpos in ("括弧開", "括弧閉"):
        current.pause = current.pause or "「"
    elif mark.subpos == "読点" or mark.surface == ",":
        current.pause = "、"
    elif mark.surface not in _JOINERS or current.tail or current.kind != "noun":
        current.pause = "。" if mark.surface in "。!?" else " "


def _absorb(current: Chunk, word: Word) -> bool:
    """Add a content word to the phrase if it belongs there."""
    last = current.words[-1]
    if current.tail:
        if not _is_auxiliary(current, word):
            return False
    elif last.pos in NOMINAL and _makes_verb(last, word):
        current.kind = "verb"
    elif not _acts_as_particle(last, word):
        return _compound(current, last, word)
    current.tail.append(word)
    return True


def _makes_verb(noun: Word, word: Word) -> bool:
    """先発する, and the headline's 優勝ならず."""
    if word.lemma == "成る":
        return noun.detail in ("サ変可能", "play", "record")
    return word.lemma in _LIGHT and noun.detail not in _NOT_VERBAL


def _acts_as_particle(last: Word, word: Word) -> bool:
    """両チームとも is 両チームも, and Kansai's どうやった is どうだった."""
    if word.surface == "やっ":
        return last.detail in ("wh", "number", "score", "record", "person", "team") or last.pos == "形状詞"
    return (word.lemma == "共" and last.pos in NOMINAL) or (word.subpos == "助動詞語幹" and last.pos not in NOMINAL)


def _is_auxiliary(current: Chunk, word: Word) -> bool:
    before = current.tail[-1]
    if word.subpos == "助動詞語幹" or word.pos == "接尾辞":
        return current.kind != "noun" or before.pos == "助動詞"
    if before.surface in ("は", "も") and len(current.tail) > 1:
        before = current.tail[-2]
    if before.subpos == "接続助詞" and before.surface in ("て", "で"):
        return word.lemma in grammar.AUXILIARY_VERBS
    if before.pos == "動詞" or before.lemma in ("れる", "られる", "せる"):
        return word.lemma in grammar.SECOND_VERBS
    return before.surface in ("で", "じゃ") and word.lemma in ("有る", "無い")


def _compound(current: Chunk, last: Word, word: Word) -> bool:
    if last.pos == "接頭辞" or word.pos == "接尾辞":
        joined = True
    elif last.pos == "動詞":
        joined = last.form == "連用形" and word.pos == "動詞" and word.lemma in grammar.SECOND_VERBS
    else:
        joined = last.pos in NOMINAL and word.pos in NOMINAL and not _apart(last, word)
    if joined:
        current.words.append(word)
        current.kind = "adjective" if word.subpos == "形状詞的" else _KINDS.get(word.pos, "noun")
    return joined


def _apart(last: Word, word: Word) -> bool:
    """Whether two nouns in a row are separate phrases, as where a particle is dropped."""
    before, after = last.detail, word.detail
    if after == "wh" or before == "wh" or word.surface[0] == "何" or last.pos == "代名詞":
        return True
    if before in TIMES:
        return _apart_from_time(last, word)
    if after in TIMES:
        return word.surface not in grammar.STAGE_NOUNS and before not in ("一般", "サ変可能", "number")
    if before in ("person", "team", "title"):
        return (
            after in QUANTITIES
            or after == "play"
            or word.pos == "形状詞"
            or (before == after == "team" and last.end == word.start)
        )
    if before == "副詞可能":
        return after in ("person", "team") or (last.surface in grammar.MANNER_NOUNS and last.surface != "他")
    return before in ("score", "situation") and after != "一般"


def _apart_from_time(time: Word, word: Word) -> bool:
    if word.detail in ("date", "副詞可能") or word.surface in grammar.TIME_NOUNS:
        return False
    if time.detail == "inning" and word.detail == "record":  # 7回1失点 is one line of figures.
        return False
    return time.detail == "time" or word.entity is not None or word.detail in _ACTORS


def describe(phrase: Chunk) -> None:
    """Work out a phrase's head, particle, and whether it names an actor or a time."""
    last = phrase.head = phrase.words[-1]
    if phrase.tail:
        phrase.marker = _marker(phrase)
    if phrase.kind == "noun":
        phrase.time = _is_time(phrase.words)
        phrase.actor = "" if phrase.time else _actor(phrase.words)
        if phrase.actor and last.detail not in ("person", "team"):
            phrase.head = next((word for word in reversed(phrase.words) if word.detail == phrase.actor), last)


def _marker(phrase: Chunk) -> str:
    """A noun's particles, or those that end a predicate."""
    if phrase.kind == "noun":
        marker = "".join([word.surface for word in phrase.tail if word.surface not in _FOCUS])
        return "も" if marker in ("とも", "ともに", "共", "共に") and phrase.tail[0].pos != "助詞" else marker
    marker = ""
    for word in phrase.tail:
        marker = marker + word.surface if word.pos in ("助詞", "名詞") or word.surface in ("に", "いう") else ""
    return marker


def _is_time(words: list[Word]) -> bool:
    last = words[-1]
    if last.surface == "間":
        return len(words) == 1 or words[-2].detail in ("date", "number")
    return last.detail in TIMES or last.surface in grammar.TIME_NOUNS or last.surface == "いつ"


def _actor(words: list[Word]) -> str:
    last, before = words[-1], words[-2] if len(words) > 1 else None
    if last.surface == "代表" and before and before.detail != "person":
        return "team"
    if actor := _ACTORS.get(last.detail):
        return actor
    if last.detail == "number":
        return "person" if last.surface.endswith("人") else ""
    if last.surface in grammar.PEOPLE_SUFFIXES or grammar.QUESTION_WORDS.get(last.surface) == "who":
        return "person"
    if last.detail == "unknown":
        return "" if last.surface.isascii() else "person"
    return "team" if last.detail == "place" or (before and _ends_name(before, last)) else ""


def _ends_name(before: Word, last: Word) -> bool:
    """Schools and firms go by a name and a short word: 仙台育英, 鶴崎工."""
    if last.surface in grammar.BODY_SUFFIXES:
        return True
    plain = last.detail == "一般" and len(last.surface) <= 2 and last.surface not in grammar.SCENE_NOUNS
    return plain and before.detail in ("place", "organisation", "person")
