"""What is known of an article once it has been read. People and facts are referred to by their index."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import date
from operator import attrgetter

from msgspec import Struct


def is_same_name(one: str, other: str) -> bool:
    """Whether two spellings with one surname can be one person: 佐藤, 佐藤輝 and 佐藤輝明, but not 佐藤啓."""
    return one in other or other in one


class Person(Struct, frozen=True, array_like=True, gc=False):
    """`name` is as the article writes it and `full_name` the longest form known. `team` is an id, or empty."""

    surname: str
    name: str
    full_name: str
    team: str = ""
    role: str = ""
    sounds: tuple[str, ...] = ()  # The surname and the given name in katakana, or neither.

    def may_be(self, other: "Person") -> bool:
        is_one_team = self.team == other.team or not self.team or not other.team
        return is_one_team and is_same_name(self.full_name, other.full_name)

    @property
    def aliases(self) -> set[str]:
        return {self.surname, self.full_name, self.full_name.replace(self.surname, "").strip("・.")} - {""}


class Part(Struct, frozen=True, array_like=True, gc=False):
    """The concepts of one clause that a person did, and those that were done to them."""

    person: int
    did: frozenset[str]
    underwent: frozenset[str]
    is_subject: bool = False


class Fact(Struct, frozen=True, array_like=True, gc=False):
    """One clause, or one part of the headline.

    Clauses of one sentence that share their subject have the same `passage`. `unsaid` is the subject that the
    clause leaves out. `day` is None for background, such as an earlier season. `ending` makes it a polite
    sentence: how much of the text to keep, and what to add.
    """

    text: str
    sentence: int
    passage: int
    parts: tuple[Part, ...]
    team: str
    day: date | None
    importance: float
    ending: tuple[int, str] | None
    unsaid: str = ""
    is_headline: bool = False
    is_planned: bool = False
    is_dated: bool = False  # Whether the text itself names the day.

    def part_of(self, person: int) -> Part | None:
        for part in self.parts:
            if part.person == person:
                return part
        return None


class Game(Struct, frozen=True, array_like=True, gc=False):
    """A finished game between teams of the pack. The winner comes first; a report may name only one side."""

    day: date
    winner: str
    loser: str
    score: tuple[int, int] | None = None
    is_draw: bool = False
    ground: str = ""

    @property
    def teams(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.winner, self.loser)))

    def outcome(self, team: str) -> str:
        return "=draw" if self.is_draw else "=win" if team == self.winner else "=lose"


class Account(Struct, frozen=True, array_like=True, gc=False):
    """An article's facts. `terms` gives, for each term, the facts that hold it.

    `teams` are those that the article is about, the main one first. `is_play` tells a game report from other news.
    `setting` is the word, such as 2軍, which shows that the games are not those of the first team.
    """

    day: date
    facts: tuple[Fact, ...]
    terms: dict[str, tuple[int, ...]]
    people: tuple[Person, ...]
    teams: tuple[str, ...]
    games: tuple[Game, ...]
    is_play: bool
    setting: str = ""
    events: tuple[str, ...] = ()

    def has(self, fact: int, term: str) -> bool:
        return fact in self.terms.get(term, ())

    def facts_with(self, terms: Iterable[str]) -> list[int]:
        return sorted({index for term in terms for index in self.terms.get(term, ())})

    def passage(self, fact: int) -> range:
        """The clauses that share a fact's sentence and subject."""
        facts, number = self.facts, self.facts[fact].passage
        key = attrgetter("passage")
        return range(bisect_left(facts, number, key=key), bisect_right(facts, number, key=key))
