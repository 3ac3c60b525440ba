"""A question, as it is matched and as a thread remembers it. The gateway imports this module, so it stays light."""

import re
from datetime import date
from typing import Literal

from msgspec import Struct

OUTCOMES = ("=win", "=lose", "=draw")
_YEAR = re.compile(r"((?:19|20)\d\d)年")

Stance = Literal["", "did", "underwent"]
NeedKind = Literal["concept", "name", "noun", "number", "verb", "soft"]


class Name(Struct, frozen=True, omit_defaults=True):
    """A person asked about. `full_name` is the surname when no more was said; `team` is known only for one player."""

    surname: str
    full_name: str
    team: str = ""
    stance: Stance = ""


class Need(Struct, frozen=True, omit_defaults=True):
    """Something that an answer should mention. Any of `terms` meets it, and `literal` are the asker's own words.

    A verb may be left unmet if something else is met, and a soft need always.
    """

    kind: NeedKind
    terms: tuple[str, ...]
    literal: tuple[str, ...] = ()


class Question(Struct, frozen=True, omit_defaults=True):
    """`gap` is what the question word asks for, and is empty for yes or no. `counts` are the terms that fill an amount.

    `side` is the team whose players are meant, and `patterns` are the question's P-A patterns, most important first.
    """

    teams: tuple[str, ...] = ()
    side: str = ""
    names: tuple[Name, ...] = ()
    needs: tuple[Need, ...] = ()
    gap: str = ""
    gap_stance: Stance = ""
    counts: tuple[str, ...] = ()
    day: date | None = None
    cues: frozenset[str] = frozenset()
    cue_words: tuple[Need, ...] = ()
    patterns: tuple[str, ...] = ()
    text: str = ""
    is_of_domain: bool = False  # Whether it has a word of the pack's own, or of games.
    is_long: bool = False  # A long question describes its answer, and some of its words will be the asker's own.

    @property
    def concepts(self) -> set[str]:
        return {term for need in self.needs if need.kind == "concept" for term in need.terms}

    @property
    def firm_needs(self) -> list[Need]:
        return [need for need in self.needs if need.kind not in ("verb", "soft")]

    @property
    def words(self) -> tuple[str, ...]:
        return (*(name.surname for name in self.names), *(word for need in self.needs for word in need.literal))

    @property
    def is_in_concepts(self) -> bool:
        return all(need.terms[0][0] == "=" for need in self.needs)

    @property
    def years(self) -> list[str]:
        return _YEAR.findall(self.text)

    @property
    def point(self) -> Need | None:
        """What the question is driving at, which in Japanese comes last: MVP in 日本シリーズのMVPは誰？"""
        telling = [need for need in self.needs if need.kind in ("concept", "noun")]
        ends_in_label = self.gap == "who" and any(n.kind == "soft" and n.terms[0][0] == "=" for n in self.needs[-1:])
        return telling[-1] if telling and not ends_in_label else None

    @property
    def has_subject(self) -> bool:
        """Whether it says whom or what it is about."""
        return bool(self.teams or self.names) or any(need.kind == "name" for need in self.needs)

    @property
    def has_predicate(self) -> bool:
        """Whether it says what it wants to know."""
        return bool(self.gap) or any(need.kind != "name" for need in self.needs)
