"""The subject of a sentence that names none. A wrong one puts a deed on the wrong player, so none is often best."""

from collections.abc import Sequence
from itertools import pairwise

from knowledge.domain.pack import Pack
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
        return [p for p in candidates if p is not None and p not in named and self._fits(p, clause)][:1]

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
        theirs = (mark for mark in clause.marks if any(end <= mark.start <= end + 6 for end in ends))
        return not clause.suffering and any("=play" in mark.concepts for mark in theirs)

    def _fits(self, person: int, clause: Clause) -> bool:
        people, is_hero = self._cast.people, person == self._hero
        own, roles = people[person].role, {mark.role for mark in clause.marks} - {""}
        if "=outcome" in clause.concepts and ("=play" not in clause.concepts or [own] != self._vocabulary.roles[:1]):
            return False  # 12安打8得点で4連勝 is the team's doing.
        if clause.suffering and own:
            return [own] == self._vocabulary.roles[:1] or not self._is_play
        if self._is_play and self._hero is not None and not is_hero:
            return roles == {own} and people[person].team == people[self._hero].team
        return own in roles or (not roles and (is_hero or not self._is_play)) or (is_hero and not own)


def _hero(clauses: Sequence[Clause], cast: Cast) -> int | None:
    """The one person whom an article is about: the subject of its headline, and ahead of everyone in its body."""
    named = [(clause, mention) for clause in clauses if clause.is_headline for mention in clause.people]
    heroes = [cast.index(mention.entity) for clause, mention in named if clause.is_subject(mention) or len(named) == 1]
    if not heroes:
        return None
    hero = heroes[0]
    body = [clause for clause in clauses if not clause.is_headline and not clause.is_dateline]
    subjects = [m.entity for clause in body[:4] for m in clause.mentions if clause.is_subject(m)]
    people = [cast.index(entity) for entity in subjects if entity.kind == "person"]
    is_about_game = bool(subjects) and subjects[0].kind == "team" and len(cast.people) > _PROFILE_CAST
    is_first = people[0] == hero if people else len(set(heroes)) == 1
    is_shared = len(set(heroes)) > 1 and subjects[:1] != [entity for entity in subjects if entity.kind == "person"][:1]
    return hero if is_first and not is_shared and not is_about_game else None
