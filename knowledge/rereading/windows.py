"""The stretches of a story that are read closely: a likely clause with as much of its sentence as fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from knowledge.domain.spelling import folded
from knowledge.matching.match import Match
from knowledge.reading.records import Fact

_ROOM, _LONGEST, _STEP = 100, 170, 30  # Characters.
_SHORT, _CONTEXT = 45, 36  # A shorter sentence is read with the end of the one before: 値段は380円。


@dataclass
class Window:
    """`matches` are those of the shortlist that lie in `clauses`, the likeliest first, and `chance` is their sum."""

    clauses: range
    matches: list[Match] = field(default_factory=list)
    chance: float = 0.0

    @property
    def facts(self) -> Sequence[Fact]:
        return self.matches[0].entry.account.facts

    @cached_property
    def text(self) -> str:
        """With its dropped subject in front. Of a clause too long to read, the part with most of the asker's words."""
        facts = self.facts[self.clauses.start : self.clauses.stop]
        text = (" " * facts[0].is_headline).join(fact.text for fact in facts)
        parts = [text[start : start + _LONGEST] for start in range(0, max(1, len(text) - _LONGEST + _STEP), _STEP)]
        text = max(parts, key=lambda part: sum(map(folded(part).__contains__, self.matches[0].words)))
        return f"{facts[0].unsaid}:{text}" if facts[0].unsaid not in text else text

    def clause_at(self, position: int) -> int:
        """The clause of a letter of `text`. It is counted from the end, since a subject may have been put in front."""
        rest = len(self.text) - position
        for index in reversed(self.clauses):
            if (rest := rest - len(self.facts[index].text)) <= 0:
                return index
        return self.clauses.start

    @property
    def context(self) -> str:
        before = "".join(fact.text for fact in self.facts[max(0, self.clauses.start - 2) : self.clauses.start])
        is_needed = len(self.text) < _SHORT and self.facts[self.clauses.start].sentence > 1
        return before[-_CONTEXT:] if is_needed else ""


def windows_of(shortlist: Sequence[Match], chances: Sequence[float]) -> list[Window]:
    """The likeliest first."""
    windows: list[Window] = []
    for match, chance in sorted(zip(shortlist, chances, strict=True), key=lambda pair: -pair[1]):
        window = next((w for w in windows if match.fact in w.clauses and w.matches[0].entry is match.entry), None)
        if window is None:
            windows.append(window := Window(_around(match)))
        window.matches.append(match)
        window.chance += chance
    return sorted(windows, key=lambda window: -window.chance)


def _around(match: Match) -> range:
    """The window grows by a clause to either side in turn."""
    facts, clauses = match.entry.account.facts, range(match.fact, match.fact + 1)
    while True:
        grown = clauses
        for step in (1, -1):
            wider = range(grown.start - (step < 0), grown.stop + (step > 0))
            grown = wider if _fits(facts, wider) else grown
        if grown == clauses:
            return clauses
        clauses = grown


def _fits(facts: Sequence[Fact], clauses: range) -> bool:
    is_in_story = clauses.start >= 0 and clauses.stop <= len(facts)
    is_one_sentence = is_in_story and facts[clauses[0]].sentence == facts[clauses[-1]].sentence
    return is_one_sentence and sum(len(facts[index].text) for index in clauses) <= _ROOM
