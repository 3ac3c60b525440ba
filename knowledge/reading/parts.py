"""Who did what in a clause, and to whom it was done: 誰に打たれた is not 誰が打った."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from knowledge.language.marks import Mark
from knowledge.language.vocabulary import Vocabulary
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import SUBJECT_PARTICLES, Clause, Mention
from knowledge.reading.records import Part

_PRECEDENT = re.compile(r"[一-龥]{0,3}(?:\([^()]*\))?(?:以来|に並[びぶん]|に次[いぐ])")  # 中田以来12年ぶり
_BETWEEN_LABEL_AND_NAME = ("", "の", "・", "は")  # 代打阿部, 先発の才木, 先発・能見, 勝ち投手は濱田


def _concepts(marks: Iterable[Mark]) -> frozenset[str]:
    return frozenset().union(*(mark.concepts for mark in marks))


def _denied(mark: Mark) -> Mark:
    """A negated deed answers yes or no, and is not done."""
    return mark._replace(concepts=frozenset(f"!{term[1:]}" for term in mark.concepts))


def _is_quoted(mark: Mark, clause: Clause) -> bool:
    """What somebody says of a play is no report of one."""
    text = clause.sentence.text
    return (
        "=play" in mark.concepts
        and text.rfind("「", 0, mark.start) > text.rfind("」", 0, mark.start)
        and not clause.is_dateline
    )


class Shares:
    """Shares a clause's concepts out among its people, nearest ties first."""

    def __init__(self, clause: Clause, cast: Cast, vocabulary: Vocabulary) -> None:
        self._clause, self._cast, self._vocabulary = clause, cast, vocabulary
        present = (m for m in clause.people if not _PRECEDENT.match(clause.sentence.text, m.entity.end))
        self._mentions = [(m, i) for m in present if (i := cast.index(m.entity)) is not None]
        self._marks = [
            _denied(mark) if mark.negated else mark
            for mark in clause.marks
            if mark.concepts and not _is_quoted(mark, clause)
        ]
        self._suffering = clause.suffering
        self._did: dict[int, list[Mark]] = defaultdict(list)
        self._underwent: dict[int, list[Mark]] = defaultdict(list)
        self._taken: set[Mark] = set()
        self._possessed: list[Mark] = []

    @property
    def subjects(self) -> list[int]:
        return [person for mention, person in self._mentions if self._clause.is_subject(mention)]

    def parts(self, unsaid: Sequence[int]) -> tuple[Part, ...]:
        """`unsaid` are the subjects that the clause takes over from its context."""
        if not self._mentions and not unsaid:
            return ()
        for mention, person in self._mentions:
            self._give_attributes(mention, person)
        for mark in (mark for mark in self._marks if mark not in self._taken or mark in self._possessed):
            self._give_predicate(mark, unsaid)
        subjects = {*self.subjects, *unsaid}
        people = dict.fromkeys([*unsaid, *(person for _, person in self._mentions)])
        return tuple(self._part(person, is_subject=person in subjects) for person in people)

    def _give_attributes(self, mention: Mention, person: int) -> None:
        start = self._labels_start(mention)
        for team in self._clause.teams:
            if team.entity.ids and self._clause.sentence.text[team.entity.end : start] in ("", "の", "・"):
                self._cast.learn(person, team=team.entity.ids[0])  # 阪神先発井川
        relative = self._relative_start(start)
        for mark in self._within(relative, mention.entity.start):
            suffers = any(mark.start <= point < start for point in self._suffering)
            (self._underwent if suffers else self._did)[person].append(mark)
            self._taken.add(mark)
        titles = self._within(mention.entity.end, mention.end) if mention.link else []
        owned = self._within(mention.end, self._phrase_end(mention.end)) if mention.link == "の" else []
        if titles and titles[0].start == mention.entity.end and titles[0].role and "=play" not in titles[0].concepts:
            self._cast.correct_role(person, titles[0].role)  # 川上投手 is a pitcher, whoever has the name today.
        self._did[person] += titles + owned
        self._taken.update(titles + owned)
        self._possessed += owned

    def _give_predicate(self, mark: Mark, unsaid: Sequence[int]) -> None:
        suffers = any(point >= mark.start and not self._has_verb(mark.start, point) for point in self._suffering)
        subjects = self._subjects_at(mark.start) or unsaid
        if mark not in self._possessed or suffers:
            for person in subjects:
                (self._underwent if suffers else self._did)[person].append(mark)
        for mention, person in self._mentions:
            if not suffers and (mention.link in ("から", "を") or (mention.link == "の" and self._is_target(mention))):
                self._underwent[person].append(mark)
                if mention.link == "から" and "=scoring" in mark.concepts:
                    self._cast.learn(person, role=self._vocabulary.roles[0])
            elif mark not in self._possessed and self._does(mention, mark, subjects):
                self._did[person].append(mark)

    def _does(self, mention: Mention, mark: Mark, subjects: Sequence[int]) -> bool:
        """Whether someone who is not the subject does the deed."""
        if mention.link in ("", "、"):
            return not subjects or self._is_gapped(mention)
        if mention.link not in ("に", "へ"):
            return mention.link == "と" and "=reliever" in mark.concepts  # 及川、石井とつなぎ
        is_subjects_kind = any(self._cast.people[other].role == mark.role != "" for other in subjects)
        if points := [point for point in self._suffering if point >= mention.end]:
            # 森下に本塁打を浴びた, or 森下に浴びた本塁打.
            is_object = mark.start <= points[0] or self._phrase_end(points[0], after_verb=True) > mark.start
            return mention.end <= mark.start and is_object and not is_subjects_kind
        takes_over = is_subjects_kind and 0 <= mark.start - mention.end <= 1  # 岩瀬に継投
        return takes_over or not subjects  # 森浦に3勝目がついた

    def _has_verb(self, start: int, end: int) -> bool:
        """Whether another predicate closes in between: 本塁打を放って…許さず is no home run allowed."""
        verbs = (word for word in self._clause.words if start <= word.start < end - 1 and word.pos == "動詞")
        return any(verb.form.startswith("連用") and verb.subpos != "非自立可能" and verb.end < end for verb in verbs)

    def _subjects_at(self, position: int) -> list[int]:
        """The last subject before a place, with the others of its list."""
        subjects = [(m, person) for m, person in self._mentions if self._clause.is_subject(m)]
        last = next(
            (m for m, _ in reversed(subjects) if m.entity.start <= position), subjects[0][0] if subjects else None
        )
        return [person for mention, person in subjects if last and mention.end == last.end]

    def _is_gapped(self, mention: Mention) -> bool:
        """阪神は伊藤、中日は柳が先発する: the first name shares the second one's predicate."""
        return mention.link == "、" and self._clause.sentence.text.endswith(("は", "が"), 0, mention.entity.start)

    def _is_target(self, mention: Mention) -> bool:
        """荘司のカットボールを: the object is this person's, and is no deed of theirs."""
        particles = (w for w in self._clause.words if w.start >= mention.end and w.pos == "助詞" and w.surface != "の")
        end = next((word.start for word in particles), self._clause.end)
        owned = _concepts(self._within(mention.end, end))
        is_attributive = any(w.form.startswith("連体") for w in self._clause.words if mention.end <= w.start < end)
        return self._clause.sentence.text.startswith("を", end) and ("=play" not in owned or is_attributive)

    def _labels_start(self, mention: Mention) -> int:
        text, start = self._clause.sentence.text, mention.entity.start
        for mark in reversed(self._within(self._clause.start, start)):
            gap = text[mark.end : start]
            if gap not in _BETWEEN_LABEL_AND_NAME or (gap == "は" and mention.link in SUBJECT_PARTICLES):
                break
            start = mark.start
        return start

    def _relative_start(self, position: int) -> int:
        """Where the clause that qualifies a name begins: 八回を抑えた森浦. With none, the position itself."""
        words = [word for word in self._clause.words if word.end <= position]
        if not words or not words[-1].form.startswith("連体"):
            return position
        stop = next((word for word in reversed(words) if word.surface in ("、", *SUBJECT_PARTICLES)), None)
        return position if stop and stop.surface == "が" else stop.end if stop else self._clause.start

    def _phrase_end(self, start: int, *, after_verb: bool = False) -> int:
        """Where the noun phrase ends. It runs on through の, and through a particle before の: 左翼へのソロ."""
        text, stops = self._clause.sentence.text, ("助詞",) if after_verb else ("助詞", "助動詞")
        for word in self._clause.words:
            is_stop = word.surface == "、" or (
                word.pos in stops and "の" not in (word.surface, text[word.end : word.end + 1])
            )
            if word.start >= start and is_stop:
                return word.start
        return self._clause.end

    def _within(self, start: int, end: int) -> list[Mark]:
        return [mark for mark in self._marks if start <= mark.start < end]

    def _part(self, person: int, *, is_subject: bool) -> Part:
        """A deed of the other class, told beside one of a player's own, was done to them: 6回4安打無失点."""
        roles = [mark.role for mark in self._did[person] if mark.role and "=manager" not in mark.concepts]
        if roles:
            self._cast.learn(person, role=min(roles, key=self._vocabulary.roles.index))
        elif is_subject and self._suffering and any("=hit" in mark.concepts for mark in self._underwent[person]):
            self._cast.learn(person, role=self._vocabulary.roles[0])  # 11安打を浴びた
        own = self._cast.people[person].role
        theirs = [mark for mark in self._did[person] if mark.role not in ("", own) and own in roles]
        did = [mark for mark in self._did[person] if mark not in theirs]
        did += [mark for mark in self._underwent[person] if own and mark.role == own and is_subject]
        # A runner does not suffer the hit that brings him home: 細川を一塁に置いて2ラン.
        suffered = [mark for mark in self._underwent[person] if mark.role != own or "=scoring" not in mark.concepts]
        return Part(person, _concepts(did), _concepts(theirs + suffered), is_subject)
