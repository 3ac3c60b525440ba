"""Cutting sentences into clauses, the units that are matched and quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from knowledge.language.marks import Mark, Marker
from knowledge.language.numbers import SCORE
from models.parsing.records import Entity, Frame, Sentence, Word

SUBJECT_PARTICLES = ("は", "が", "も")
_OPENING, _CLOSING = "「『(", "」』)"
_LINK = re.compile("・|[■【]関連")  # A list of other articles.
_HOPED_FOR = re.compile("を(?:狙[ういっ]|目指|かけ|懸け)")  # 連覇を狙う is no title won.
_HIRAGANA = re.compile("[ぁ-ん]")
_ASIDE = re.compile(r"\([^()]*\)")
_LIST_JOINTS = ("、", "と", "や", "・", "&", "→")
_NOT_CLOSING = ("に", "より", "対し", "続き")
_ALL_OF_THEM = re.compile(r"の(?:両|各|\d)[一-龥]{1,3}")  # 高橋と小久保の両選手に
_TITLE_CHARS = 10  # 捕手兼任監督 is about the longest.


@dataclass(frozen=True)
class Mention:
    """A name with the particle that ties it to its clause. The members of a list all have the last one's."""

    entity: Entity
    link: str
    end: int  # Where the particle ends.


@dataclass
class Clause:
    """A span of a sentence. `day` and `is_dated` are filled in once the article's own day is known."""

    sentence: Sentence
    number: int
    start: int
    end: int
    marks: list[Mark]
    mentions: list[Mention]
    is_headline: bool
    day: date | None = None
    is_dated: bool = False
    frames: list[Frame] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def words(self) -> list[Word]:
        return [word for word in self.sentence.words if self.start <= word.start < self.end]

    @property
    def is_dateline(self) -> bool:
        """The line of teams, score, day and ground with which a report opens or closes."""
        text = self.text
        is_marked = text[0] in "◆◇■<(【[" or (SCORE.search(text) and text[-1] not in "。、")
        return not self.is_headline and bool(is_marked) and not _HIRAGANA.search(_ASIDE.sub("", text))

    @property
    def is_planned(self) -> bool:
        last = max(self.frames, key=lambda frame: frame.at, default=None)
        return bool(last and last.planned) or any("?planned" in mark.terms for mark in self.marks[-2:])

    def entities(self, kind: str) -> list[Entity]:
        return [e for e in self.sentence.entities if e.kind == kind and self.start <= e.start < self.end]

    def named(self, kind: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.entity.kind == kind]

    def is_subject(self, mention: Mention) -> bool:
        """A headline drops its particles, so there a bare name is a subject."""
        return mention.link in SUBJECT_PARTICLES or (self.is_headline and mention.link in ("", "、"))


def cut(title: Sequence[Sentence], body: Sequence[Sentence], marker: Marker) -> list[Clause]:
    """The headline's clauses, as sentence 0, then the body's."""
    numbered = [*((0, sentence) for sentence in title), *enumerate(body, 1)]
    return [
        clause
        for number, sentence in numbered
        if not (number and _LINK.match(sentence.text))
        for clause in _clauses(sentence, number, marker)
    ]


def mentions_in(sentence: Sentence) -> list[Mention]:
    """The teams, and the people outside parentheses, where a name is only a gloss."""
    found: list[Mention] = []
    asides = [range(*aside.span()) for aside in _ASIDE.finditer(sentence.text) if aside.start()]
    for index in reversed(range(len(sentence.words))):
        entity = sentence.words[index].entity
        if entity and (
            entity.kind == "team" or (entity.kind == "person" and not any(entity.start in span for span in asides))
        ):
            link, end = _link(sentence, index)
            following = next((m for m in reversed(found) if m.entity.kind == entity.kind), None)
            if following and link in _LIST_JOINTS and _is_next(following, end, found[-1]):
                link, end = following.link, following.end
            found.append(Mention(entity, link, end))
    return found[::-1]


def _clauses(sentence: Sentence, number: int, marker: Marker) -> Iterator[Clause]:
    marks = [mark for mark in marker.phrases(sentence) if not _HOPED_FOR.match(sentence.text, mark.end)]
    mentions = mentions_in(sentence)
    for start, end in _spans(sentence, mentions):
        own = [mark for mark in marks if start <= mark.start < end]
        if hearsay := [mark.end for mark in own if "?hearsay" in mark.terms and mark.start - start < 60]:
            start = hearsay[-1] + sentence.text.startswith("、", hearsay[-1])
        start = _past_connective(sentence, start)
        if sentence.text[start:end].strip("、。 "):
            yield Clause(
                sentence,
                number,
                start,
                end,
                [mark for mark in own if mark.start >= start],
                [mention for mention in mentions if start <= mention.entity.start < end],
                is_headline=number == 0,
                frames=[frame for frame in sentence.frames if start <= frame.at < end],
            )


def _past_connective(sentence: Sentence, start: int) -> int:
    """しかし and また tie a sentence to one that a reply will not have."""
    first = sentence.words[0]
    if start or not (
        first.pos == "接続詞" or first.surface in ("一方", "また", "さらに", "更に") or sentence.text.startswith("だが")
    ):
        return start
    rest = (word for word in sentence.words[1:] if word.surface not in ("、", "の", "で", "が"))
    return next(rest, first).start


def _spans(sentence: Sentence, mentions: list[Mention]) -> Iterator[tuple[int, int]]:
    words = sentence.words
    subjects = [mention.entity.start for mention in mentions if mention.link in SUBJECT_PARTICLES]
    start = depth = 0
    for index, (word, following) in enumerate(pairwise(words)):
        depth = max(0, depth + (word.surface in _OPENING) - (word.surface in _CLOSING))
        if depth:
            continue
        if word.surface == "、" and index:
            ends = _closes_clause(words[index - 1], following, any(start <= at < word.start for at in subjects))
        else:
            is_spaced = following.start > word.end and not (word.surface + following.surface).isascii()
            ends = is_spaced or (start == 0 and sentence.text[0] + word.surface == "()")
        if ends:
            yield start, word.end
            start = following.start
    yield start, len(sentence.text)


def _closes_clause(last: Word, following: Word, has_subject: bool) -> bool:
    """Whether the comma between these words ends a clause, and not a list's item or an opening phrase."""
    if last.pos in ("動詞", "助動詞", "形容詞"):
        return last.surface not in _NOT_CLOSING and (last.form.startswith("連用") or last.surface == "ず")
    if last.subpos == "接続助詞":
        return True
    is_event = bool(last.entity and last.entity.kind in ("record", "play")) or last.detail == "サ変可能"
    names_next = bool(following.entity and following.entity.kind == "person")
    return has_subject and (
        is_event or last.surface == "ものの" or (names_next and last.pos == "名詞" and not last.entity)
    )


def _is_next(mention: Mention, position: int, nearest: Mention) -> bool:
    """Whether a name stands at a place, alone or after its team: ソフトバンク・斉藤."""
    return mention.entity.start == position or (
        nearest.entity.start == position and nearest.end == mention.entity.start
    )


def _link(sentence: Sentence, index: int) -> tuple[str, int]:
    """The particle or sign after a name, past its title and any aside: が in 森下翔太外野手(25)が."""
    words = sentence.words
    name, depth, skipped = words[index], 0, 0
    for word in words[index + 1 : index + 16]:
        depth += (word.surface == "(") - (word.surface == ")")
        if everyone := _ALL_OF_THEM.match(sentence.text, word.start):
            skipped = everyone.end() if sentence.text.startswith(("が", "は", "も", "に"), everyone.end()) else 0
        if depth > 0 or word.surface == ")" or word.start < skipped:
            continue
        if word.pos == "助詞" or word.surface in (*_LIST_JOINTS, "戦", "に", "で"):
            return word.surface, word.end
        is_title = word.pos in ("名詞", "接尾辞") and (not word.entity or word.entity.kind == "title")
        if not is_title or (word.detail == "サ変可能" and word.surface not in ("監督", "コーチ", "兼任")):
            break
        if word.start - name.end > _TITLE_CHARS and words[index + 1].surface != "(":
            break
    return "", name.end
