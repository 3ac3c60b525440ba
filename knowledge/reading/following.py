"""Following a report from clause to clause, keeping in mind whom and which side it is speaking of."""

from collections.abc import Sequence

from knowledge.language.marks import Marker
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import Clause, Mention
from knowledge.reading.parts import Shares
from knowledge.reading.records import Part
from knowledge.reading.subjects import (
    Subjects,
    epithet_in,
    has_group_subject,
    has_other_subject,
    is_the_teams_doing,
    roles_in,
)

_LABEL_CHARS = 7  # 相手の守護神・ is about the longest.


class Follower:
    """After each `step`, `side` and `passage` are the clause's, and `unsaid` is the subject that it leaves out."""

    def __init__(
        self, clauses: Sequence[Clause], cast: Cast, marker: Marker, teams: tuple[str, ...], *, is_play: bool
    ) -> None:
        self._clauses, self._cast, self._marker, self._teams, self._is_play = clauses, cast, marker, teams, is_play
        self._guesser = Subjects(clauses, cast, marker.vocabulary, is_play=is_play)
        self.side, self.unsaid, self.passage = teams[0] if teams else "", "", 0
        self._subjects: list[int] = []
        self._topic: list[int] = []  # Whom the sentence may come back to.
        self._name = ""  # The subject's, if it is sure enough to be said aloud.
        self._opening = 0  # The first passage of the sentence.

    def step(self, index: int) -> tuple[Part, ...]:
        """Move on to a clause, and say who has which part in it."""
        clause = self._clauses[index]
        shares = Shares(clause, self._cast, self._marker.vocabulary)
        has_subject = self._follow_subject(index, shares.subjects)
        parts = shares.parts(() if has_subject else self._subjects)
        self._follow_side(clause, parts)
        self.unsaid = "" if has_subject else self._name
        return parts

    def _follow_subject(self, index: int, named: list[int]) -> bool:
        """Whether the clause has a subject of its own."""
        clause, before = self._clauses[index], self._clauses[index - 1]
        opens = index == 0 or before.number != clause.number or before.is_dateline
        teams = [mention.entity.text for mention in clause.teams if clause.is_subject(mention)]
        has_subject = bool(named or teams) or has_group_subject(clause, self._marker.pack)
        if has_subject:
            self._speak_of(named, teams[0] if teams else "")
            self._topic = named if opens or not named or any(m.link == "は" for m in clause.people) else self._topic
        elif epithet := epithet_in(clause):
            self._topic = self._guesser.bearer(index, epithet, self.side)
            self._speak_of(self._topic)
        elif opens:
            self._open(index)
        elif self._is_play:
            self._go_on(clause)
        self.passage += opens or has_subject
        self._opening = self.passage if opens else self._opening
        return has_subject

    def _open(self, index: int) -> None:
        """After a sentence about several people, the last of them is no likelier than the rest."""
        is_lost = self._clauses[index - 1].is_headline or (self._is_play and self.passage > self._opening)
        previous = [] if is_lost else self._subjects
        self._speak_of(self._guesser.guess(index, previous))
        self._name = self._name if self._is_play and "=play" in self._clauses[index].concepts else ""
        pitchers = [p for p in previous if [self._cast.people[p].role] == self._marker.vocabulary.roles[:1]]
        self._topic = self._subjects or pitchers  # A pitcher's evening is told over several sentences.

    def _go_on(self, clause: Clause) -> None:
        """Within a sentence of a game report, a subject may drop out, and the topic come back for a deed of his."""
        for role in [self._cast.people[person].role for person in self._subjects or self._topic][:1]:
            if is_the_teams_doing(clause, role, self._marker.vocabulary) or has_other_subject(clause):
                self._speak_of([])
            elif not (self._subjects or clause.people or "=reliever" in clause.concepts) and role in roles_in(clause):
                self._speak_of(self._topic)

    def _speak_of(self, people: list[int], team: str = "") -> None:
        self._subjects = people
        self._name = "と".join(self._cast.people[person].name for person in people) or team

    def _follow_side(self, clause: Clause, parts: Sequence[Part]) -> None:
        """A person of no known team is on the side being spoken of, unless the clause sets them against it."""
        rivals = {self._cast.index(mention.entity) for mention in clause.people if _is_set_against(mention, clause)}
        doers = (part for part in parts if part.is_subject or (part.did and not (clause.suffering or part.underwent)))
        ours = [part for part in doers if part.person not in rivals]
        known = [self._marker.team_id(mention.entity) for mention in clause.teams if clause.is_subject(mention)]
        known += [self._cast.people[part.person].team for part in ours]
        self.side = next((team for team in known if team in self._teams), self.side)
        if len(self._teams) == 2 and not clause.is_headline and clause.day:
            other = self._teams[self._teams[0] == self.side]
            for part in (part for part in parts if "=play" in part.did or "=play" in part.underwent):
                self._cast.learn(part.person, team=self.side if part in ours else other)


def _is_set_against(mention: Mention, clause: Clause) -> bool:
    """相手先発・東の前に4安打"""
    text, start = clause.sentence.text, mention.entity.start
    is_labelled = "相手" in text[max(0, start - _LABEL_CHARS) : start].replace("相手に", "")
    return not clause.is_subject(mention) and (is_labelled or text.startswith("の前に", mention.end - 1))
