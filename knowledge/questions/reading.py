"""Reading a fan's message into a `Question`."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from knowledge.domain.analyser import Analyser
from knowledge.domain.spelling import plain_kanji
from knowledge.language.days import day_in_question
from knowledge.language.marks import Mark, Marker
from knowledge.questions.records import Name, Need, NeedKind, Question, Stance
from knowledge.reading.clauses import Mention, mentions_in
from models.parsing.records import Sentence, Word
from models.tokens import normalise

MAX_CHARS = 300
_GAPS = ("why", "who", "where", "when", "amount", "which", "manner", "what", "how")  # The first that is present wins.
_DECORATION = re.compile(
    r"https?://\S+|<[@#:a][^>]*>|[^\w\s、。,.?!・/()「」&%+-]|(?<![A-Za-z])[wW]+(?![A-Za-z])|\(笑\)"
)
_QUESTION_END = re.compile(
    r"(?:[ただてるいな]ん(?:や|だ|です)?|[たるい]の|[たる]か|かな|かね|かい|って|は)[ー〜.。、 ]*$"
)
_PLAIN_PAST = re.compile(r"[っしんい][ただ][.。 ]*$")
_UNIT = re.compile(r"何([^\W\dぁ-ん])")
_HIRAGANA = re.compile("[ぁ-んー]+")
_REMARK = re.compile(r"[^、。!\s]*[ぁ-んー][、。!\s]+")


class QuestionReader:
    def __init__(self, analyser: Analyser, marker: Marker) -> None:
        self._analyser, self._marker, self._vocabulary = analyser, marker, marker.vocabulary
        # Spellings and nicknames are replaced before analysis, so that the words around them are cut rightly.
        self._plain = self._vocabulary.spellings | self._vocabulary.nicknames
        choices = "|".join(map(re.escape, sorted(self._plain, key=len, reverse=True)))
        self._variant = re.compile(f"(?<![ァ-ヶー])(?:{choices})(?![ァ-ヶー])")

    def analyse(self, text: str) -> Sentence:
        text = _DECORATION.sub(" ", normalise(text[:MAX_CHARS])).strip()
        return self._analyser.question(self._variant.sub(lambda found: self._spelled(found[0]), text))

    def read(self, sentence: Sentence, at: datetime) -> Question:
        text = sentence.text
        day = day_in_question(text, at, self._vocabulary)
        dated = range(day.start, day.end) if day else range(0)
        marks = [mark for mark in self._marker.phrases(sentence) if mark.start not in dated]
        start = _past_remarks(sentence, [mark for mark in marks if "?personal" not in mark.terms], dated)
        marks = [mark for mark in marks if mark.start >= start]
        cues = {term[1:] for mark in marks for term in mark.terms if term[0] == "?"} | _manner_of_asking(text)
        suffers = "suffers" in cues or any(frame.voice == "passive" for frame in sentence.frames)
        needs = self._needs(sentence, marks, {*dated, *range(start)}, suffers=suffers)
        gap, counts = self._gap(text, marks, cues, needs)
        mentions = mentions_in(sentence)
        teams = [(team, m) for m in mentions if (team := self._marker.team_id(m.entity))]
        who = next((mark for mark in marks if "?who" in mark.terms), None)
        frames = sorted(sentence.frames, key=lambda frame: -frame.importance)
        return Question(
            teams=tuple(dict.fromkeys(team for team, _ in teams)),
            side=next((team for team, mention in teams if mention.link not in ("戦", "に", "から")), ""),
            names=tuple(self._name(m, suffers=suffers) for m in mentions if m.entity.kind == "person"),
            needs=tuple(needs),
            gap=gap,
            gap_stance=_stance(_particle_at(text, who.end) if who else "", suffers=suffers) if gap == "who" else "",
            counts=counts,
            day=day.day if day else None,
            cues=frozenset(cues | ({"suffers"} if suffers else set())),
            patterns=tuple(term for frame in frames for term in self._marker.pattern_terms(frame)),
        )

    def _spelled(self, word: str) -> str:
        """A nickname that the roster knows stays as it is."""
        return word if self._marker.pack.named(word) else self._plain[word]

    def _name(self, mention: Mention, *, suffers: bool) -> Name:
        entity = mention.entity
        surname, written = self._marker.surname(entity), plain_kanji(entity.value or entity.text).replace(" ", "")
        players = self._marker.players(entity)
        stance = "" if mention.link == "の" else _stance(mention.link, suffers=suffers)
        stated = entity.team if self._marker.pack.team(entity.team) else ""
        if len({player.full_name for player in players}) == 1 and written != surname:
            return Name(surname, plain_kanji(players[0].full_name), stated or players[0].team, stance)
        return Name(surname, written if surname in written else surname, stated, stance)

    def _needs(self, sentence: Sentence, marks: Sequence[Mark], skipped: set[int], *, suffers: bool) -> list[Need]:
        words = [mark for mark in self._marker.words(sentence) if mark.start not in skipped]
        needs = list(self._concept_needs(sentence.text, marks, words, suffers=suffers))
        listed = {position for mark in marks for position in range(mark.start, mark.end)}
        by_start = {word.start: word for word in sentence.words}
        for mark in words:
            kind = _kind(by_start[mark.start], sentence.text)
            if kind and (mark.start not in listed or (kind == "name" and mark.end - 1 not in listed)):
                needs += [Need(kind, (term,)) for term in mark.terms if term[0] != "@"]
        needs += [
            Need("number", mark.terms)
            for mark in self._marker.values(sentence)
            if mark.start not in skipped and not self._is_word(mark, marks)
        ]
        return list(dict.fromkeys(needs))

    def _is_word(self, value: Mark, marks: Sequence[Mark]) -> bool:
        """The 2 of 2塁打 is no number."""
        return any(
            m.start <= value.start < m.end and m.end > value.end and all(t[0] == "=" for t in m.terms) for m in marks
        )

    def _concept_needs(
        self, text: str, marks: Sequence[Mark], words: Sequence[Mark], *, suffers: bool
    ) -> Iterator[Need]:
        """One need for each concept that no narrower one implies: ホームラン打った needs only the home run."""
        stated = [
            (m, {f"={t[1:]}" for t in m.terms if t[0] in "=#"})
            for m in marks
            if "何" not in text[m.start : m.end] or "=score" in m.terms
        ]
        implied = {wider for _, terms in stated for term in terms for wider in self._vocabulary.lineage(term)[1:]}
        for mark, terms in stated:
            if narrowest := tuple(
                sorted(terms - implied - ({"=money"} if text[mark.start : mark.end] == "いくら" else set()))
            ):
                literal = tuple(term for word in words if mark.start <= word.start < mark.end for term in word.terms)
                is_undergone_verb = suffers and text.startswith(("れ", "られ"), mark.end)
                yield Need("verb" if is_undergone_verb else "concept", narrowest, literal)

    def _gap(
        self, text: str, marks: Sequence[Mark], cues: set[str], needs: Sequence[Need]
    ) -> tuple[str, tuple[str, ...]]:
        concepts = [term for need in needs if need.kind == "concept" for term in need.terms]
        asked = [
            mark for mark in marks if "何" in text[mark.start : mark.end] or text[mark.start : mark.end] == "いくら"
        ]
        if counts := [term for mark in asked for term in mark.terms if term[0] == "#"]:
            return "amount", tuple(counts[-2:] if len(asked) == 1 else counts[::-1])
        if any("=score" in mark.terms for mark in asked):
            return "amount", ("=score",)
        units = [f"?unit:{unit}" for unit in _UNIT.findall(text)]
        is_amount = any(
            "?amount" in m.terms and not text[m.start].isdigit() and text[m.start] not in "一二三" for m in marks
        )
        gaps = [
            gap
            for gap in _GAPS
            if (is_amount or (units and cues.isdisjoint(("when", "which", "who"))) if gap == "amount" else gap in cues)
        ]
        implied = next((gap for term in reversed(concepts) if (gap := self._vocabulary.concepts[term].gap)), "")
        gap = gaps[0] if gaps else implied if cues & {"bare", "request"} else ""
        if gap == "what" and implied == "amount":
            gap = "amount"
        if gap != "amount":
            return gap, ()
        return gap, (*(f"#{term[1:]}" for concept in concepts for term in self._countable(concept)), *units)

    def _countable(self, concept: str) -> list[str]:
        """The nearest concepts that have numbers: 年俸 is counted as money, and 打つ in hits and home runs."""
        vocabulary = self._vocabulary
        counted = [term for term in vocabulary.lineage(concept) if vocabulary.concepts[term].counts]
        narrower = [
            term for term, other in vocabulary.concepts.items() if other.counts and vocabulary.is_a(term, concept)
        ]
        return counted[:1] or narrower


def _manner_of_asking(text: str) -> set[str]:
    """Fans drop the question mark. A bare phrase (阪神のスコア, 中野は) has no predicate at all."""
    body = text.rstrip("?!。、.ー ")
    cues = {"asks"} if _QUESTION_END.search(text) else set()
    cues |= {"past"} if _PLAIN_PAST.search(text) else set()
    return cues | ({"bare"} if body.endswith(("は", "って", "も")) or not _HIRAGANA.fullmatch(body[-1:]) else set())


def _past_remarks(sentence: Sentence, marks: Sequence[Mark], dated: range) -> int:
    """Where the question begins, after any remarks that have nothing to do with the news: 仕事で見れんかった、"""
    telling = [mark.start for mark in marks if "?filler" not in mark.terms] + list(dated[:1])
    telling += [word.start for word in sentence.words if word.entity or word.subpos == "固有名詞"]
    start = 0
    while telling and (remark := _REMARK.match(sentence.text, start)) and remark.end() <= min(telling):
        last = [word for word in sentence.words if word.end < remark.end()][-1:]
        if last and last[0].subpos in ("格助詞", "係助詞"):
            break
        start = remark.end()
    return start


def _kind(word: Word, text: str) -> NeedKind | None:
    """People and the pack's teams are kept apart. Words in hiragana are too often cut wrongly to insist on."""
    entity = word.entity
    if (
        (entity and entity.kind in ("person", "date"))
        or word.pos in ("代名詞", "副詞")
        or text[word.start - 1 : word.start] == "何"
    ):
        return None
    if word.surface.startswith("何"):
        return None
    if (entity and entity.kind in ("team", "organisation", "place")) or word.subpos == "固有名詞":
        return None if _HIRAGANA.fullmatch(word.surface) and not entity else "name"
    if _HIRAGANA.fullmatch(word.surface):
        return "verb" if len(word.surface) > 2 else None
    return "noun" if word.pos == "名詞" and word.detail != "副詞可能" and len(word.surface) > 1 else "verb"


def _particle_at(text: str, position: int) -> str:
    return next((particle for particle in ("から", "に", "を") if text.startswith(particle, position)), "")


def _stance(particle: str, *, suffers: bool) -> Stance:
    """In 近藤に打たれた, 近藤 did it and the subject underwent it; in 松山から打った it is the other way round."""
    if suffers:
        return "did" if particle == "に" else "underwent"
    return "underwent" if particle in ("から", "を") else "did"
