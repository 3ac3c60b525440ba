"""Cutting sentences into clauses, the units that are matched and quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from knowledge.language.marks import Mark, Marker
from knowledge.language.numbers import SCORE
from knowledge.reading.links import is_list_of_links, past_links
from knowledge.reading.names import with_names_checked
from knowledge.reading.spans import clause_spans
from models.parsing.records import Entity, Sentence

SUBJECT_PARTICLES = ("は", "が", "も")
_HOPED_FOR = re.compile("を(?:狙[ういっ]|目指|かけ|懸け)")  # 連覇を狙う is no title won.
_NUMBER_AFTER = re.compile(r"(?:[はがをも:](?:[^、。]{1,8}(?:の|となる))?)?[.・]?\d+(?![\d日月回年死番点-])")
_SOURCE_CHARS = 60  # 毎日新聞によると is left out, and a list of sources is no longer than this and has no は.
_HIRAGANA = re.compile("[ぁ-ん]")
_ASIDE = re.compile(r"\([^()]*\)")
_SPEAKER = re.compile("(?:[一-龥ァ-ー]{1,8}:|[^、。「]{2,24}の話 ).*[ぁ-ん]")  # A line of a dialogue, or 監督の話.
_CONNECTIVES, _BUT = ("一方", "また", "さらに", "更に"), ("だが", "ところが")
_LIST_JOINTS = ("、", "と", "や", "・", "&", "→")
_ALL_OF_THEM = re.compile(r"の(?:両|各|\d)[一-龥]{1,3}")  # 高橋と小久保の両選手に
_AS_FOR = ("だが", "だったが")  # 逆転してもらった大竹だが、 makes him the topic.
_TITLE_CHARS = 10  # 捕手兼任監督 is about the longest.


@dataclass(frozen=True)
class Mention:
    """A name with the particle that ties it to its clause. The members of a list all have the last one's."""

    entity: Entity
    link: str
    end: int  # Where the particle ends.


class Clause:
    """A span of a sentence with all that lies in it.

    `day` and `is_dated` are set once the article's day is known. `is_speech` is whether it ends in somebody's words.
    """

    def __init__(
        self, sentence: Sentence, number: int, span: range, marks: list[Mark], mentions: list[Mention]
    ) -> None:
        self.sentence, self.number, self.start, self.end = sentence, number, span.start, span.stop
        self.is_headline = number == 0
        self.text = sentence.text[span.start : span.stop]
        self.words = [word for word in sentence.words if word.start in span]
        self.frames = [frame for frame in sentence.frames if frame.at in span]
        self.mentions = [mention for mention in mentions if mention.entity.start in span]
        self.people = [mention for mention in self.mentions if mention.entity.kind == "person"]
        self.teams = [mention for mention in self.mentions if mention.entity.kind == "team"]
        self.day: date | None = None
        self.is_dated = self.is_speech = False
        self.is_dateline = not self.is_headline and _is_dateline(self.text)
        last = max(self.frames, key=lambda frame: frame.at, default=None)
        closing = marks[-3 if self.text.endswith("ている。") else -2 :]
        self.is_planned = bool(last and last.planned) or any("?planned" in mark.terms for mark in closing)
        self.set_marks(marks)

    def set_marks(self, marks: list[Mark]) -> None:
        self.marks = marks
        self.concepts: frozenset[str] = frozenset().union(*(mark.concepts for mark in marks))
        # Where the verbs stand whose subject has the thing done to it.
        self.suffering = [frame.at for frame in self.frames if frame.voice == "passive"]
        self.suffering += [mark.start for mark in marks if "?suffers" in mark.terms]

    @property
    def is_in_present(self) -> bool:
        """Whether it ends in a verb's plain present, which outside a play-by-play tells of what is to come."""
        last = next((word for word in reversed(self.words) if word.pos != "補助記号"), None)
        is_verb = last and last.pos == "動詞" and last.form.startswith("終止") and not self.is_headline
        return bool(last and is_verb and last.base not in ("いる", "ある", "いう", "なる"))

    @property
    def managers(self) -> list[Mention]:
        titles = {mark.start for mark in self.marks if "=manager" in mark.concepts}
        return [mention for mention in self.people if mention.entity.end in titles]

    @property
    def is_past(self) -> bool:
        return any(word.pos == "助動詞" and word.lemma == "た" for word in self.words[-3:])

    def is_subject(self, mention: Mention) -> bool:
        """A headline drops its particles, so there a bare name is a subject."""
        return mention.link in SUBJECT_PARTICLES or (self.is_headline and mention.link in ("", "、"))


def cut(title: Sequence[Sentence], body: Sequence[Sentence], marker: Marker) -> list[Clause]:
    """The headline's clauses, as sentence 0, then the body's."""
    numbered = [*((0, sentence) for sentence in title), *enumerate(body, 1)]
    heading = "".join(sentence.text for sentence in title)
    clauses = [
        clause
        for number, sentence in numbered
        if sentence.words and not (number and is_list_of_links(sentence))
        for clause in _clauses(with_names_checked(sentence, marker), number, marker, heading)
    ]
    _find_speech([clause for clause in clauses if not clause.is_headline])
    return clauses


def _find_speech(clauses: Sequence[Clause]) -> None:
    """A long quotation runs over several clauses, even sentences. One that never closes is a slip of the pen."""
    depth = 0
    opened: list[Clause] = []
    for clause in clauses:
        depth = max(0, depth + clause.text.count("「") - clause.text.count("」"))
        for inside in () if depth else opened:
            inside.is_speech = True
        opened = [*opened, clause] if depth else []
        clause.is_speech = bool(_SPEAKER.match(clause.sentence.text))


def mentions_in(sentence: Sentence) -> list[Mention]:
    """The teams, and the people outside parentheses, where a name is only a gloss."""
    found: list[Mention] = []
    asides = [range(*aside.span()) for aside in _ASIDE.finditer(sentence.text) if aside.start()]
    for index, entity in reversed([(index, word.entity) for index, word in enumerate(sentence.words) if word.entity]):
        if entity.kind == "team" or (entity.kind == "person" and not any(entity.start in span for span in asides)):
            link, end = _link(sentence, index)
            following = next((m for m in reversed(found) if m.entity.kind == entity.kind), None)
            is_topic = entity.kind == "team" and link == "、" and not entity.start  # 西武、ロッテに競り勝つ
            if following and link in _LIST_JOINTS and not is_topic and _is_next(following, end, found[-1]):
                link, end = following.link, following.end
            found.append(Mention(entity, link, end))
    return found[::-1]


def _clauses(sentence: Sentence, number: int, marker: Marker, title: str) -> Iterator[Clause]:
    text = sentence.text
    mentions = [mention for mention in mentions_in(sentence) if not _is_a_former_team(mention.entity, text)]
    marks = [_counted(mark, text, marker) for mark in marker.phrases(sentence) if not _HOPED_FOR.match(text, mark.end)]
    opening = past_links(sentence, marks, title, is_lead=number == 1) if number else 0
    subjects = [mention.entity.start for mention in mentions if mention.link in SUBJECT_PARTICLES]
    for start, end in clause_spans(sentence, subjects):
        start = max(start, opening)
        topics = (word.start for word in sentence.words if word.surface == "は" and word.start > start)
        reach = min(end, start + _SOURCE_CHARS, next(topics, end))
        sources = [mark.end for mark in marks if "?hearsay" in mark.terms and start <= mark.start < reach]
        start = sources[-1] + text.startswith("、", sources[-1]) if sources else _past_connective(sentence, start)
        if text[start:end].strip("、。 "):
            span = range(start, end)
            clause = Clause(sentence, number, span, [mark for mark in marks if mark.start in span], mentions)
            if hints := list(_hints(clause, marker)):
                clause.set_marks(clause.marks + hints)
            yield clause


def _is_a_former_team(entity: Entity, text: str) -> bool:
    return entity.kind == "team" and text.endswith("元", 0, entity.start) and not text.endswith("地元", 0, entity.start)


def _counted(mark: Mark, text: str, marker: Marker) -> Mark:
    """A number may also follow what it counts: 借金は今季最多の15."""
    if not _NUMBER_AFTER.match(text, mark.end):
        return mark
    concepts = [(term, marker.vocabulary.concepts.get(term)) for term in mark.terms]
    counted = [f"#{term[1:]}" for term, concept in concepts if concept and (concept.counts or concept.gap == "amount")]
    return marker.mark(mark.start, mark.end, (*mark.terms, *counted))


def _hints(clause: Clause, marker: Marker) -> Iterator[Mark]:
    for term, pattern, unless in marker.vocabulary.hints:
        if unless.isdisjoint(clause.concepts) and (found := pattern.search(clause.text)):
            yield marker.mark(clause.start + found.start(), clause.start + found.end(), (term,))


def _is_dateline(text: str) -> bool:
    """The line of teams, score, day and ground with which a report opens or closes."""
    is_marked = text[0] in "◆◇■<(【[" or (text[-1] not in "。、" and SCORE.search(text))
    return bool(is_marked) and not _HIRAGANA.search(_ASIDE.sub("", text))


def _past_connective(sentence: Sentence, start: int) -> int:
    """しかし and また tie a sentence to one that a reply will not have."""
    first = sentence.words[0]
    if start or not (first.pos == "接続詞" or first.surface in _CONNECTIVES or sentence.text.startswith(_BUT)):
        return start
    rest = (word for word in sentence.words[1:] if word.surface not in ("、", "の", "で", "が"))
    return next(rest, first).start


def _is_next(mention: Mention, position: int, nearest: Mention) -> bool:
    """Whether a name stands at a place, alone or after its team: ソフトバンク・斉藤."""
    is_its_team = nearest.entity.kind == "team" and nearest.end == mention.entity.start
    return mention.entity.start == position or (is_its_team and nearest.entity.start == position)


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
        if sentence.text.startswith(_AS_FOR, word.start):
            return "は", word.end
        if word.pos == "助詞" or word.surface in (*_LIST_JOINTS, "戦", "に", "で"):
            return word.surface, word.end
        is_title = (
            word.pos in ("名詞", "接尾辞")
            and word.detail != "副詞可能"
            and word.surface[0] not in "誰何"
            and (not word.entity or word.entity.kind == "title")
        )
        if not is_title or (word.detail == "サ変可能" and word.surface not in ("監督", "コーチ", "兼任")):
            break
        if word.start - name.end > _TITLE_CHARS and words[index + 1].surface != "(":
            break
    return "", name.end
