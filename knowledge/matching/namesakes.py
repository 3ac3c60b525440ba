"""Telling apart players who share a surname."""

from collections.abc import Sequence

from knowledge.matching.match import Match
from knowledge.reading.records import Person
from knowledge.topics import Interests

_TIE = 0.12  # Coverage this close does not tell two people apart.
_CLEAR_LEAD = 1.5  # The channel's interest settles it when it is this many times the next one's.


def people_meant(matches: Sequence[Match], interests: Interests) -> list[Person]:
    """One person, or several if the question, the day's news and the channel's topics all fit each as well."""
    best = matches[0]
    people: list[Person] = []
    for match in matches:
        is_as_good = best.coverage - match.coverage <= _TIE and match.is_active >= best.is_active
        is_rival = is_as_good and match.entry.account.day == best.entry.account.day
        if match.person and is_rival and not any(person.may_be(match.person) for person in people):
            people.append(match.person)
    weights = {person: interests.in_class(person.team, person.role) for person in people}
    people.sort(key=lambda person: -weights[person])
    return people[:1] if len(people) > 1 and weights[people[0]] > _CLEAR_LEAD * weights[people[1]] else people
