"""What an answer must mention: the question's concepts, names, nouns and numbers."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

from knowledge.language.marks import Mark, Marker
from knowledge.language.vocabulary import Vocabulary
from knowledge.questions.records import Need, NeedKind
from models.parsing.records import Sentence, Word

_Placed = tuple[int, Need]
_KANJI_STEM = re.compile("[一-龥]*")
_KANJI_WORD = re.compile("(?![何誰])[一-龥]")
_HIRAGANA = re.compile("[ぁ-んー]+")
_KIND_OF_ANSWER = (
    "どの",
    "どんな",
    "何の",
    "なんの",
    "どういう",
    "何という",
    "どこの",
)  # どの雑誌 is answered by a title.


def asks_number(text: str, mark: Mark) -> bool:
    words = text[mark.start : mark.end]
    return ("何" in words or words == "いくら") and any(term[0] == "#" for term in mark.terms)


def needs_of(sentence: Sentence, marks: Sequence[Mark], skipped: set[int], marker: Marker) -> list[Need]:
    """The needs in the question's order. `skipped` are the positions of its day and of any opening remark."""
    spans = ((word, marker.word_terms(word)) for word in sentence.words if word.start not in skipped)
    words = [Mark(word.start, word.end, terms) for word, terms in spans if terms]
    starts = {word.start for word in sentence.words}  # The 一 of 統一球 begins no word.
    values = [
        mark for mark in marker.values(sentence.text) if mark.start in starts or sentence.text[mark.start].isdigit()
    ]
    values = [mark for mark in values if mark.start not in skipped and not _is_in_word(mark, marks)]
    placed = [
        *_concept_needs(sentence.text, marks, words, marker.vocabulary),
        *_word_needs(sentence, marks, words),
        *((mark.start, Need("number", mark.terms)) for mark in values),
    ]
    return list({need.terms: need for _, need in sorted(placed, key=itemgetter(0))}.values())


def cue_words(sentence: Sentence, marks: Sequence[Mark], marker: Marker) -> list[Need]:
    """The words of cues that a story may have too: 球場 in どこの球場, 成績, 趣味, 今後. No rule asks for them."""
    cues = [mark for mark in marks if all(term[0] == "?" and term != "?minor" for term in mark.terms)]
    spans = {position for mark in cues for position in range(mark.start, mark.end)}
    words = (word for word in sentence.words if word.start in spans and _KANJI_WORD.match(word.surface))
    return [Need("soft", terms[:1], (_stem(word),)) for word in words if (terms := marker.word_terms(word))]


def _concept_needs(
    text: str, marks: Sequence[Mark], words: Sequence[Mark], vocabulary: Vocabulary
) -> Iterator[_Placed]:
    """One need for each concept that no narrower one implies: ホームラン打った needs only the home run."""
    gap = [mark for mark in marks if asks_number(text, mark)][-1:]
    labelled = [(mark, [f"={term[1:]}" for term in mark.terms if term[0] in "=#"]) for mark in marks if mark not in gap]
    stated = [(mark, max(terms, key=vocabulary.order.__getitem__)) for mark, terms in labelled if terms]
    implied = {wider for _, term in stated for wider in vocabulary.lineage(term)[1:]}
    plays = {term for _, term in stated if vocabulary.is_a(term, "=play")}
    for mark, term in (pair for pair in stated if pair[1] not in implied):
        concept = vocabulary.concepts[term]
        is_passive_verb = text.startswith(("れ", "られ"), mark.end)  # Its voice is in the stances.
        is_soft = concept.soft or is_passive_verb or (concept.broad and len(plays) > 1)
        literal = tuple(term for word in words if mark.start <= word.start < mark.end for term in word.terms)
        yield mark.start, Need("soft" if is_soft else "concept", (term,), literal)


def _word_needs(sentence: Sentence, marks: Sequence[Mark], words: Sequence[Mark]) -> Iterator[_Placed]:
    listed = {position for mark in marks if "?minor" not in mark.terms for position in range(mark.start, mark.end)}
    minor = {mark.start for mark in marks if "?minor" in mark.terms}
    by_start = {word.start: word for word in sentence.words}
    for mark in words:
        word = by_start[mark.start]
        kind = _kind(word, sentence.text)
        if kind and (mark.start not in listed or (kind == "name" and mark.end - 1 not in listed)):
            literal = (_stem(word) if kind == "verb" else word.surface,) if len(mark.terms) == 1 else ()
            for term in (term for term in mark.terms if term[0] != "@"):
                yield mark.start, Need("soft" if word.start in minor else kind, (term,), literal)


def _kind(word: Word, text: str) -> NeedKind | None:
    """People and the pack's teams are kept apart. Words in hiragana are too often cut wrongly to insist on."""
    entity, is_kana = word.entity, _HIRAGANA.fullmatch(word.surface)
    if (entity and entity.kind in ("person", "date", "number")) or word.pos in ("代名詞", "副詞"):
        return None
    if word.surface.startswith(("何", "第")) or text.endswith("何", 0, word.start):
        return None
    if (entity and entity.kind in ("team", "organisation", "place")) or (word.subpos == "固有名詞" and not is_kana):
        return "name"
    if is_kana:
        return "soft" if len(word.surface) > 2 else None
    if word.pos == "動詞":
        return "verb" if _stem(word) else "soft"
    is_plain_noun = word.pos == "名詞" and word.detail != "副詞可能" and len(word.surface) > 1
    return "noun" if is_plain_noun and not text.endswith(_KIND_OF_ANSWER, 0, word.start) else "soft"


def _stem(word: Word) -> str:
    """A verb's kanji, which its noun shares: 変わる and 変更."""
    return found[0] if (found := _KANJI_STEM.match(word.surface)) else ""


def _is_in_word(value: Mark, marks: Sequence[Mark]) -> bool:
    """The 2 of 2塁打 is no number, nor the 一 of 一番好き."""
    around = (mark for mark in marks if mark.start <= value.start and mark.end >= value.end)
    return any("?minor" in m.terms or (m.end > value.end and all(t[0] == "=" for t in m.terms)) for m in around)
