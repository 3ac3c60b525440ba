"""Choosing what else to tell of a story: its highlight, more about a person, or what has not been told yet."""

import zlib
from collections.abc import Collection, Iterator, Sequence

from knowledge.index import Entry
from knowledge.matching.scoring import Match
from knowledge.reading.records import Account, Fact

_WEIGHTS = {"=decisive": 2.0, "=news": 2.0, "=play": 0.5, "=scoring": 0.7, "=homer": 0.7, "=pitcher_win": 0.7}
_NO_NEWS = ("=outcome", "=score")


def marks_of(match: Match) -> set[str]:
    """What telling a match uses up: its passages, and its people's deeds, which another outlet words differently."""
    account = match.entry.account
    facts = [account.facts[i] for index in match.facts for i in account.passage(index)]
    return {_passage_mark(match.entry, fact) for fact in facts} | {
        mark for fact in facts for mark in _deeds(account, fact)
    }


def is_repeat(match: Match, told: Collection[str]) -> bool:
    account = match.entry.account
    deeds = [mark for index in account.passage(match.fact) for mark in _deeds(account, account.facts[index])]
    return _passage_mark(match.entry, account.facts[match.fact]) in told or (
        bool(deeds) and all(d in told for d in deeds)
    )


def passages(entries: Sequence[Entry], team: str = "") -> list[Match]:
    """The passages of these stories, the most worth telling first. A team's own come before its opponent's."""
    found = [match for entry in entries for match in _passages(entry, team)]
    return sorted(found, key=lambda match: -match.score)


def lead(entry: Entry) -> Match:
    """The first sentence of the body that is no dateline, or else the headline."""
    facts = entry.account.facts
    body = [index for index, fact in enumerate(facts) if not fact.is_headline]
    return (
        Match(entry, body[0], tuple(i for i in body if facts[i].sentence == facts[body[0]].sentence))
        if body
        else Match(entry, 0, (0,))
    )


def _passages(entry: Entry, team: str) -> Iterator[Match]:
    account = entry.account
    headlined = {part.person for fact in account.facts if fact.sentence == 0 for part in fact.parts}
    grouped: dict[int, list[int]] = {}
    for index, fact in enumerate(account.facts):
        if not fact.is_headline and (fact.day == account.day or not account.is_play):
            grouped.setdefault(fact.passage, []).append(index)
    for indices in grouped.values():
        facts = [account.facts[index] for index in indices]
        deeds = {term for fact in facts for part in fact.parts for term in part.did}
        people = [part.person for fact in facts for part in fact.parts if part.did]
        if account.is_play and not people and not any(c.isdigit() for fact in facts for c in fact.text):
            continue  # Mere colour.
        if account.games and not people and any(i in account.terms.get(term, ()) for i in indices for term in _NO_NEWS):
            continue
        worth = sum(weight for term, weight in _WEIGHTS.items() if term in deeds) + 0.2 * sum(
            term[0] == "#" for term in deeds
        )
        worth = worth + 2.0 * bool(headlined.intersection(people)) if account.is_play else -0.1 * indices[0]
        worth += 0.3 * min(1.0, max(fact.importance for fact in facts)) + 3.0 * (facts[0].team == team)
        yield Match(entry, indices[0], tuple(indices), account.people[people[0]] if people else None, score=worth)


def _passage_mark(entry: Entry, fact: Fact) -> str:
    return f"{zlib.crc32(entry.key.encode(errors='replace')):x}:{fact.passage}"


def _deeds(account: Account, fact: Fact) -> Iterator[str]:
    for part in fact.parts:
        for term in part.did.intersection(_WEIGHTS):
            yield f"{fact.day}:{account.people[part.person].surname}{term}"
