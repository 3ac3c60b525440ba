"""What is known of an article once it has been read. People and facts are referred to by their index."""

from datetime import date

from msgspec import Struct


class Person(Struct, frozen=True, array_like=True, gc=False):
    """`name` is as the article writes it and `full_name` the longest form known. `team` is an id, or empty."""

    surname: str
    name: str
    full_name: str
    team: str = ""
    role: str = ""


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
        return tuple(team for team in (self.winner, self.loser) if team)


class Account(Struct, frozen=True, array_like=True, gc=False):
    """An article's facts. `terms` gives, for each term, the facts that hold it.

    `teams` are those that the article is about, the main one first. `is_play` tells a game report from other news.
    """

    day: date
    facts: tuple[Fact, ...]
    terms: dict[str, tuple[int, ...]]
    people: tuple[Person, ...]
    teams: tuple[str, ...]
    games: tuple[Game, ...]
    events: tuple[str, ...]
    is_play: bool
