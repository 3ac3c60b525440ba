"""The subject of a sentence that names none. A wrong one puts a deed on the wrong player, so none is often best."""

from collections.abc import Sequence
from itertools import pairwise

from knowledge.domain.pack import Pack
from knowledge.language.marks import Mark
from knowledge.language.vocabulary import Vocabulary
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import SUBJECT_PARTICLES, Clause

_GROUPS = ("チーム", "球団", "高校", "氏")
_PROFILE_CAST = 5  # A report that opens with a team and names more people than this is about the game.


def has_group_subject(clause: Clause, pack: Pack) -> bool:
    """Whether the subject is a group, or a name that is neither a known person nor a team."""
    for word, particle in pairwise(clause.words):
        if particle.surface in SUBJECT_PARTICLES:
            kind = word.entity.kind if word.entity else ""
            is_name = kind == "organisation" or (
                word.subpos == "固有名詞" and (kind != "place" or particle.surface == "が")
            )
            if is_name or word.surface.endswith((*_GROUPS, *pack.words.get("group", ()))):
                return True
    return False


def has_other_subject(clause: Clause) -> bool:
    """Whether the clause is about someone, yet its subject is no name: 森浦に3勝目がついた."""
    if not clause.people:
        return False
    marked = [index for index, word in enumerate(clause.words) if word.surface == "が" and word.subpos == "格助詞"]
    return bool(marked) and not any(word.form.startswith("連体") for word in clause.words[marked[-1] : -2])


def roles_in(clause: Clause) -> set[str]:
    """The classes of player whose deeds the clause tells. The 投手 of 大野投手の直球 tells none."""
    titles = {mention.entity.end for mention in clause.people}
    return {mark.role for mark in clause.marks if "=play" in mark.concepts or mark.start not in titles} - {""}


def is_the_teams_doing(clause: Clause, role: str, vocabulary: Vocabulary) -> bool:
    """12安打8得点で4連勝 is, but not a pitcher's 7奪三振で4連勝. `role` is that of whoever might be the subject."""
    return "=outcome" in clause.concepts and ("=play" not in clause.concepts or [role] != vocabulary.roles[:1])


def epithet_in(clause: Clause) -> Mark | None:
    """The word that stands for a name as the clause's topic: 9三振を奪った左腕は."""
    text, ends = clause.sentence.text, {word.end for word in clause.words if word.form or word.surface in "の、"}
    epithets = (mark for mark in clause.marks if "?epithet" in mark.terms and text.startswith("は", mark.end))
    outside = (mark for mark in epithets if text.count("「", 0, mark.start) == text.count("」", 0, mark.start))
    return next((mark for mark in outside if mark.start == clause.start or mark.start in ends), None)


class Subjects:
    """Tries the analyser's choice, the last sentence's subject and the article's hero, each against what is told."""

    def __init__(self, clauses: Sequence[Clause], cast: Cast, vocabulary: Vocabulary, *, is_play: bool) -> None:
        self._clauses, self._cast, self._vocabulary, self._is_play = clauses, cast, vocabulary, is_play
        self._hero = _hero(clauses, cast)

    def guess(self, index: int, previous: Sequence[int]) -> list[int]:
        clause = self._clauses[index]
        if clause.is_dateline or has_other_subject(clause) or self._is_about_others(index):
            return []
        named = {self._cast.index(mention.entity) for mention in clause.people}
        candidates = (*self._analysed(clause), *previous[:1], self._hero)
        free = (person for person in candidates if person is not None and person not in named)
        return [person for person in free if self._fits(person, clause) and not self._is_left(person, index)][:1]

    def bearer(self, index: int, epithet: Mark, side: str) -> list[int]:
        """Whom an epithet means: the last subject of his class and side, unless the headline has another such."""
        named = {self._cast.index(mention.entity) for mention in self._clauses[index].people}
        earlier = ((c, self._cast.index(m.entity)) for c in self._clauses[:index] for m in c.people if c.is_subject(m))
        people = self._cast.people
        known = ((clause, p) for clause, p in earlier if p is not None and p not in named)
        fitting = [
            (clause, p) for clause, p in known if people[p].role == epithet.role and people[p].team in ("", side)
        ]
        headlined = {person for clause, person in fitting if clause.is_headline}
        return [person for _, person in fitting[-1:] if headlined <= {person}]

    def _analysed(self, clause: Clause) -> list[int | None]:
        """In a game report the subject changes with every inning, and the rules below do better alone."""
        if self._is_play or not clause.frames:
            return []
        last = max(clause.frames, key=lambda frame: frame.at)
        return [self._cast.index(a.entity) for a in last.filling("ガ") if a.carried and a.entity]

    def _is_about_others(self, index: int) -> bool:
        """周東の適時打で加点 is about the team, and an opening clause is often about whom the next one names."""
        clause = self._clauses[index]
        rest = [other for other in self._clauses[index + 1 : index + 4] if other.number == clause.number]
        if self._is_play and any(other.is_subject(mention) for other in rest for mention in other.people):
            return True
        ends = [mention.end for mention in clause.people if mention.link in ("の", "", "、")]
        owned = [range(end, end + len(clause.sentence.text[end : end + 7].partition("を")[0])) for end in ends]
        theirs = (mark for mark in clause.marks if any(mark.start in span for span in owned))
        return not clause.suffering and any("=play" in mark.concepts for mark in theirs)

    def _is_left(self, person: int, index: int) -> bool:
        """Whether the sentence before has turned from him to the other team: オリックスは曽谷が6敗目。"""
        number, team = self._clauses[index].number - 1, self._cast.people[person].team
        before = (clause for clause in self._clauses[max(0, index - 4) : index] if clause.number == number > 0)
        topics = [mention.entity for clause in before for mention in clause.teams if mention.link == "は"]
        return self._is_play and bool(team and topics) and team not in topics[-1].ids

    def _fits(self, person: int, clause: Clause) -> bool:
        people, is_hero = self._cast.people, person == self._hero
        own, roles = people[person].role, roles_in(clause)
        if is_the_teams_doing(clause, own, self._vocabulary):
            return False
        if clause.suffering and own:
            return [own] == self._vocabulary.roles[:1] or not self._is_play
        if self._is_play and self._hero is not None and not is_hero:
            return roles == {own} and people[person].team == people[self._hero].team
        return own in roles or (not roles and (is_hero or not self._is_play)) or (is_hero and not own)


def _hero(clauses: Sequence[Clause], cast: Cast) -> int | None:
    """The one person whom an article is about: the subject of its headline, and ahead of everyone in its body."""
    named = [(clause, mention) for clause in clauses if clause.is_headline for mention in clause.people]
    named = [(clause, m) for clause, m in named if m not in clause.managers] or named  # He only comments.
    heroes = [cast.index(mention.entity) for clause, mention in named if clause.is_subject(mention) or len(named) == 1]
    if not heroes:
        return None
    hero = heroes[0]
    body = [clause for clause in clauses if not clause.is_headline and not clause.is_dateline]
    subjects = [m.entity for clause in body[:4] for m in clause.mentions if clause.is_subject(m)]
    people = [cast.index(entity) for entity in subjects if entity.kind == "person"]
    has_outcome = any(clause.is_headline and "=outcome" in clause.concepts for clause in clauses)
    opens_with_team = bool(subjects) and subjects[0].kind == "team"
    is_about_game = opens_with_team and len(cast.people) > _PROFILE_CAST and (has_outcome or len(set(heroes)) > 1)
    is_first = people[0] == hero if people else len(set(heroes)) == 1
    is_shared = len(set(heroes)) > 1 and subjects[:1] != [entity for entity in subjects if entity.kind == "person"][:1]
    return hero if is_first and not is_shared and not is_about_game else None
