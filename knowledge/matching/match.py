"""A fact that bears on a question."""

from dataclasses import dataclass

from knowledge.index import Entry
from knowledge.questions.records import Need
from knowledge.reading.records import Person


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

    @property
    def is_in_body(self) -> bool:
        return not self.entry.account.facts[self.fact].is_headline

    @property
    def is_active(self) -> bool:
        """Whether the person does something in the fact, and is not merely named in it."""
        account = self.entry.account
        parts = (part for part in account.facts[self.fact].parts if account.people[part.person] == self.person)
        return any(part.did or part.is_subject for part in parts)
