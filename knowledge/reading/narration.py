"""Following a report from clause to clause, keeping in mind whom and which side it is speaking of."""

from collections.abc import Iterator, Sequence
from datetime import date

from knowledge.language.endings import polite_ending
from knowledge.language.marks import Marker
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import Clause
from knowledge.reading.parts import Shares
from knowledge.reading.records import Fact, Part
from knowledge.reading.subjects import Subjects, has_group_subject, has_other_subject


class Narrator:
    def __init__(
        self, clauses: Sequence[Clause], cast: Cast, marker: Marker, teams: tuple[str, ...], *, is_play: bool
    ) -> None:
        self._clauses, self._cast, self._marker, self._teams, self._is_play = clauses, cast, marker, teams, is_play
        self._guesser = Subjects(clauses, cast, marker.vocabulary, is_play=is_play)
        self._side = teams[0] if teams else ""
        self._subjects: list[int] = []
        self._unsaid = ""  # The subject's name, if it is sure enough to be said aloud.
        self._passage = self._opening = 0  # The present passage, and the first of its sentence.

    def facts(self, day: date) -> Iterator[Fact]:
        for index, clause in enumerate(self._clauses):
            shares = Shares(clause, self._cast, self._marker.vocabulary)
            has_subject = self._follow_subject(index, shares.subjects)
            parts = shares.parts(() if has_subject else self._subjects)
            self._follow_side(clause, parts)
            is_planned = (
                clause.is_planned
                or (clause.day or day) > day
                or (clause.is_in_present and "=play" not in clause.concepts)
            )
            yield Fact(
                clause.text,
                clause.number,
                self._passage,
                parts,
                self._side,
                clause.day,
                round(max((frame.importance for frame in clause.frames), default=0.0), 2),
                None if clause.is_speech else self._ending(clause, is_planned=is_planned),
                "" if has_subject else self._unsaid,
                clause.is_headline or clause.is_dateline,
                is_planned,
                clause.is_dated,
            )

    def _follow_subject(self, index: int, named: list[int]) -> bool:
        """Move on to a clause's subject, and say whether the clause has one of its own."""
        clause, before = self._clauses[index], self._clauses[index - 1]
        opens = index == 0 or before.number != clause.number or before.is_dateline
        teams = [mention.entity.text for mention in clause.teams if clause.is_subject(mention)]
        has_subject = bool(named or teams) or has_group_subject(clause, self._marker.pack)
        if has_subject:
            self._speak_of(named, teams[0] if teams else "")
        elif opens:
            # After a sentence about several people, the last of them is no likelier than the rest.
            is_lost = before.is_headline or (self._is_play and self._passage > self._opening)
            self._speak_of(self._guesser.guess(index, [] if is_lost else self._subjects))
            self._unsaid = self._unsaid if self._is_play and "=play" in clause.concepts else ""
        elif self._subjects and self._is_play and ("=outcome" in clause.concepts or has_other_subject(clause)):
            self._speak_of([])
        self._passage += opens or has_subject
        self._opening = self._passage if opens else self._opening
        return has_subject

    def _speak_of(self, people: list[int], team: str = "") -> None:
        self._subjects = people
        self._unsaid = "と".join(self._cast.people[person].name for person in people) or team

    def _follow_side(self, clause: Clause, parts: Sequence[Part]) -> None:
        """A person of no known team is on the side being spoken of, unless the clause sets them against it."""
        ours = [part for part in parts if part.is_subject or (part.did and not clause.suffering and not part.underwent)]
        known = [self._marker.team_id(mention.entity) for mention in clause.teams if clause.is_subject(mention)]
        known += [self._cast.people[part.person].team for part in ours]
        self._side = next((team for team in known if team in self._teams), self._side)
        if len(self._teams) == 2 and not clause.is_headline and clause.day:
            other = self._teams[self._teams[0] == self._side]
            for part in (part for part in parts if "=play" in part.did or "=play" in part.underwent):
                self._cast.learn(part.person, team=self._side if part in ours else other)

    def _ending(self, clause: Clause, *, is_planned: bool) -> tuple[int, str] | None:
        vocabulary = self._marker.vocabulary
        is_undergone = (
            bool(clause.suffering) and [mark.role for mark in clause.marks if mark.role][-1:] != vocabulary.roles[:1]
        )
        completions = {} if is_undergone or is_planned else vocabulary.endings
        ending = polite_ending(clause.words, completions, is_past=not is_planned)
        return (ending[0] - clause.start, ending[1]) if ending else None
