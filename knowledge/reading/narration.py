"""Each clause as a fact that can be told apart from its article."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from knowledge.language.endings import polite_ending
from knowledge.language.marks import Marker
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import Clause
from knowledge.reading.following import Follower
from knowledge.reading.records import Fact
from knowledge.reading.subjects import epithet_in

_PLAN = re.compile("(?:計画|構想|予定)(?:で|として)は、|る(?:予定|計画|方針)(?:だ|です|である)?。")
_OWN_SIDE = re.compile("チーム(?=は)|(?=打線は)")  # Where the team's name belongs, at the start of a sentence.


class Narrator:
    def __init__(
        self, clauses: Sequence[Clause], cast: Cast, marker: Marker, teams: tuple[str, ...], *, is_play: bool
    ) -> None:
        self._clauses, self._marker, self._teams, self._is_play = clauses, marker, teams, is_play
        self._follower = Follower(clauses, cast, marker, teams, is_play=is_play)

    def facts(self, day: date) -> Iterator[Fact]:
        follower = self._follower
        for index, clause in enumerate(self._clauses):
            parts, is_planned = follower.step(index), self._is_planned(clause, day)
            fact = Fact(
                clause.text,
                clause.number,
                follower.passage,
                parts,
                follower.side,
                clause.day,
                round(max((frame.importance for frame in clause.frames), default=0.0), 2),
                None if clause.is_speech else self._ending(clause, is_planned=is_planned),
                follower.unsaid,
                clause.is_headline or clause.is_dateline,
                is_planned,
                clause.is_dated,
            )
            yield fact if fact.is_headline else self._standing_alone(fact, clause)

    def _is_planned(self, clause: Clause, day: date) -> bool:
        """A clause with no tense of its own takes its sentence's: 計画では、駐車場として利用。"""
        if clause.is_planned or (clause.day or day) > day or (clause.is_in_present and "=play" not in clause.concepts):
            return True
        is_tenseless = not (self._is_play or clause.is_dated or clause.is_past) and clause.day == day
        return is_tenseless and bool(_PLAN.search(clause.sentence.text))

    def _ending(self, clause: Clause, *, is_planned: bool) -> tuple[int, str] | None:
        vocabulary = self._marker.vocabulary
        is_undergone = (
            bool(clause.suffering) and [mark.role for mark in clause.marks if mark.role][-1:] != vocabulary.roles[:1]
        )
        completions = {} if is_undergone or is_planned else vocabulary.endings
        is_event = self._is_play or clause.is_dated or not clause.concepts.isdisjoint(("=play", "=outcome"))
        ending = polite_ending(clause.words, completions, is_past=not is_planned, is_event=is_event)
        return (ending[0] - clause.start, ending[1]) if ending else None

    def _standing_alone(self, fact: Fact, clause: Clause) -> Fact:
        """A reply lacks the sentences that tell who 左腕 is, or whose 打線, so it needs the name."""
        if fact.unsaid and (epithet := epithet_in(clause)):
            title = self._marker.vocabulary.word_for("=manager") * ("=manager" in epithet.concepts)
            return _with_name(fact, epithet.start - clause.start, epithet.end - clause.start, fact.unsaid + title)
        is_of_main_team = self._is_play and (fact.team,) == self._teams[:1] and not clause.is_speech
        if is_of_main_team and (place := _OWN_SIDE.match(fact.text)) and (team := self._marker.pack.team(fact.team)):
            return _with_name(fact, *place.span(), team.name)
        return fact


def _with_name(fact: Fact, start: int, end: int, name: str) -> Fact:
    ending = fact.ending and (fact.ending[0] + len(name) - (end - start), fact.ending[1])
    return replace(fact, text=fact.text[:start] + name + fact.text[end:], ending=ending, unsaid="")
