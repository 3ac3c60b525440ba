"""A fact that bears on a question."""

from dataclasses import dataclass

from knowledge.index import Entry
from knowledge.questions.records import Need
from knowledge.reading.records import Fact, Person


@dataclass(slots=True)
class Match:
    """A fact that may answer. `facts` are all that the reply must quote, and `person` is whom it is about.

    `coverage` is the weighted share of the question's needs that are met, and `score` adds what ranks equals.
    `missing` are the needs that the story does not meet at all.
    """

    entry: Entry
    fact: int
    facts: tuple[int, ...]
    person: Person | None = None
    coverage: float = 1.0
    score: float = 1.0
    missing: tuple[Need, ...] = ()
    is_exact: bool = False
    filler: int | None = None  # The fact that has what the question word asks for.
    words: tuple[str, ...] = ()  # The asker's own, by which a long clause is cut down.
    is_who: bool = False  # Whether the person is what it asks for.
    is_answer: bool = False  # By the rules alone.
    chance: float = 0.0  # That it is the answer, once all the evidence is weighed.

    @property
    def clause(self) -> Fact:
        return self.entry.account.facts[self.fact]

    @property
    def is_in_body(self) -> bool:
        return not self.clause.is_headline

    @property
    def is_active(self) -> bool:
        """Whether the person does something in the fact, and is not merely named in it."""
        account = self.entry.account
        parts = (part for part in self.clause.parts if account.people[part.person] == self.person)
        return any(part.did or part.is_subject for part in parts)
