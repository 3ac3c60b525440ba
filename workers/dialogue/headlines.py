"""The latest news of a team or a player, one story a line."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from knowledge.index import EVERY_STORY, Entry
from knowledge.matching.roles import is_named
from knowledge.questions.records import Question
from knowledge.reading.events import is_told
from workers.dialogue import reasons
from workers.dialogue.offers import nearest
from workers.dialogue.turns import Draft, Turn, cite

_LINES = 3
_LOOKED_AT = 30


def latest(turn: Turn, question: Question, *, of_games: bool = False) -> Draft:
    """With no name, the news is of the channel's teams, or else of anyone."""
    found = [e for e in _about(turn, replace(question, needs=())) if e.games] if of_games else _about(turn, question)
    entries = list(islice(_distinct(found), _LINES))
    if not entries:
        return nearest(turn, question, (), ())
    text = turn.wording.results(entries) if of_games else turn.wording.headlines(entries)
    return Draft(text, [cite(entry) for entry in entries], reasons.LATEST)


def _about(turn: Turn, question: Question) -> list[Entry]:
    words = [name.surname for name in question.names] + [need.terms[0] for need in question.firm_needs]
    teams = question.teams or turn.interests.teams()
    terms = words[:1] or [f"@{team}" for team in teams] or [EVERY_STORY]
    found = [entry for term in terms for entry in turn.scope.newest(term, _LOOKED_AT)]
    if question.names:
        found = [e for e in found if any(is_named(person, question.names[0]) for person in e.account.people)]
    elif teams and not words:
        found = [entry for entry in found if not set(teams).isdisjoint(entry.teams)]
    found = [entry for entry in found if entry.title.strip() and question.day in (None, entry.day, entry.day_published)]
    # A headline that does not name the player tells nothing of him.
    named = [entry for entry in found if words and entry.account.terms.get(words[0], (-1,))[0] in _headline(entry)]
    return sorted(named or found, key=lambda entry: entry.published, reverse=True)


def _headline(entry: Entry) -> list[int]:
    return [index for index, fact in enumerate(entry.account.facts) if fact.sentence == 0]


def _distinct(entries: list[Entry]) -> Iterator[Entry]:
    told: set[str] = set()
    for entry in entries:
        if not is_told(entry.account, told):
            told.update(entry.account.events)
            yield entry
