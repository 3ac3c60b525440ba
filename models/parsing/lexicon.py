"""The names, terms and quantities that a domain adds to MeCab's dictionary."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from string import digits
from typing import NamedTuple

from models.parsing import grammar

NUMERAL = r"(?:\d+(?:[,.]\d+)*(?:[万億千]\d*)*|[〇一二三四五六七八九十百千]+[万億]?|何)"
# These classes guide the analysis, but their words are not entities.
GUIDES = frozenset({"title", "role", "group", "term", "time", "wh"})


class Entry(NamedTuple):
    """What a spelling is, and which of the domain's people or teams it may name."""

    kind: str
    ids: tuple[str, ...] = ()


class Lexicon:
    """A domain's vocabulary.

    `quantities` holds regular expressions by class, with # for a number. `teams` gives each person's team, by id.
    `initials` name a team only beside a score. `subjects` says whether a predicate's subject is a person or a team.
    `deeds` are the nouns that make a clause with の: 田中の好投.
    """

    def __init__(
        self,
        entries: Mapping[str, Entry] = {},
        *,
        quantities: Mapping[str, Sequence[str]] = {},
        teams: Mapping[str, str] = {},
        initials: Mapping[str, str] = {},
        subjects: Mapping[str, str] = {},
        deeds: Collection[str] = (),
    ) -> None:
        general = {word: Entry(kind) for kind, words in grammar.WORDS.items() for word in words}
        self.entries = general | dict.fromkeys(grammar.QUESTION_WORDS, Entry("wh")) | dict(entries)
        self.teams, self.initials, self.subjects = teams, initials, subjects
        self.deeds = frozenset(deeds)
        self.openings = _lengths_by_opening(self.entries)
        self._kinds, self._quantity = _compile(quantities)
        # A quantity starts with a digit or with a letter that its expression spells out.
        self.quantity_letters = frozenset(self._quantity.pattern + digits)

    def spelled_at(self, text: str, start: int) -> Iterator[tuple[int, Entry]]:
        """The end and entry of each word that starts here, longest first."""
        for length in self.openings.get(text[start : start + 2], (1,)):
            if start + length <= len(text) and (entry := self.entries.get(text[start : start + length])):
                yield start + length, entry

    def quantity_at(self, text: str, start: int) -> tuple[int, Entry] | None:
        match = self._quantity.match(text, start)
        if match and match.lastgroup and match.end() > start:
            return match.end(), self._kinds[match.lastgroup]
        return None


def _lengths_by_opening(entries: Mapping[str, Entry]) -> dict[str, list[int]]:
    lengths = defaultdict(set)
    for spelling in entries:
        lengths[spelling[:2]].add(len(spelling))
    return {opening: sorted(found | {1}, reverse=True) for opening, found in lengths.items()}


def _compile(quantities: Mapping[str, Sequence[str]]) -> tuple[dict[str, Entry], re.Pattern[str]]:
    *first, last = grammar.QUANTITIES.items()
    classes = [(kind, patterns) for kind, patterns in (*first, *quantities.items(), last) if patterns]
    groups = (f"(?P<q{i}>{'|'.join(patterns)})" for i, (_, patterns) in enumerate(classes))
    return {f"q{i}": Entry(kind) for i, (kind, _) in enumerate(classes)}, re.compile(
        "|".join(groups).replace("#", NUMERAL)
    )
