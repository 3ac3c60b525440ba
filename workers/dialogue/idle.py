"""The paper's proactive presentation: which story a quiet channel would most like to hear."""

from collections.abc import Set
from datetime import timedelta

from knowledge.index import EVERY_STORY, Entry, Scope
from knowledge.reading.events import is_told
from knowledge.topics import Interests

FRESH_FOR = timedelta(hours=18)  # Long enough for last night's game to outlast the quiet hours.
_CANDIDATES = 40


def fresh_stories(scope: Scope, interests: Interests) -> list[Entry]:
    """A channel with a team hears only of that team; one with none hears of all."""
    terms = [f"@{team}" for team in interests.teams()] or [EVERY_STORY]
    found = {
        entry.key: entry for term in terms for entry in scope.newest(term, _CANDIDATES, since=scope.at - FRESH_FOR)
    }
    return [
        entry
        for entry in found.values()
        if entry.announce and entry.account.facts and (not interests.teams() or interests.in_story(entry.account) > 0)
    ]


def choose(stories: list[Entry], scope: Scope, interests: Interests, told: Set[str]) -> Entry | None:
    untold = [entry for entry in stories if not is_told(entry.account, told) and _is_current(entry)]
    return max(untold, key=lambda entry: _worth(entry, scope, interests), default=None)


def _is_current(entry: Entry) -> bool:
    """A look back at an old game is no news."""
    return not entry.account.is_play or (entry.day_published - entry.account.day).days <= 1


def _worth(entry: Entry, scope: Scope, interests: Interests) -> float:
    account = entry.account
    importance = max(min(fact.importance, 1.0) for fact in account.facts)
    is_notable = bool(account.games) or any(key.startswith("news:") for key in account.events)
    age = (scope.at - entry.published) / FRESH_FOR
    return 2.0 * interests.in_story(account) + 0.5 * importance + 0.5 * is_notable - 0.3 * age
