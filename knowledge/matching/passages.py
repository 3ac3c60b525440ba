"""Choosing what else to tell of a story: its highlight, more about a person, or what has not been told yet."""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from knowledge.index import Entry
from knowledge.matching.match import Match
from knowledge.reading.records import Account, Fact

_POINTING = re.compile("この回|その|これ[はがで]|前[日夜]|今度")
_WEIGHTS = {"=decisive": 2.0, "=news": 2.0, "=play": 0.5, "=highlight": 1.0, "=winning_deed": 0.7, "=losing_deed": 1.0}


def marks_of(match: Match) -> set[str]:
    """What telling a match uses up: its passages, and its people's deeds, which another outlet words differently."""
    account = match.entry.account
    facts = [account.facts[i] for index in match.facts for i in account.passage(index)]
    return {_passage_mark(match.entry, fact) for fact in facts} | {
        mark for fact in facts for mark in _deeds(account, fact)
    }


def is_repeat(match: Match, told: Collection[str], *, by_deeds: bool = True) -> bool:
    account = match.entry.account
    deeds = [mark for index in account.passage(match.fact) for mark in _deeds(account, account.facts[index])]
    is_retold = by_deeds and bool(deeds) and all(deed in told for deed in deeds)
    return is_retold or _passage_mark(match.entry, account.facts[match.fact]) in told


def told_clauses(entry: Entry, told: Collection[str]) -> list[int]:
    return [
        index for index, fact in enumerate(entry.account.facts if told else ()) if _passage_mark(entry, fact) in told
    ]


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
    for _, run in groupby(enumerate(account.facts), key=lambda pair: pair[1].passage):
        indices = [
            index for index, fact in run if not fact.is_headline and (fact.day == account.day or not account.is_play)
        ]
        people = [part.person for index in indices for part in account.facts[index].parts if part.did]
        if indices and (people or not account.is_play or _has_figures(account, indices)):
            worth = _worth(account, indices) + 10.0 * (account.is_play and account.facts[indices[0]].team == team)
            yield Match(entry, indices[0], tuple(indices), account.people[people[0]] if people else None, score=worth)


def _has_figures(account: Account, indices: Sequence[int]) -> bool:
    """A passage with no player is mere colour unless it has a figure, and one that gives the result is a repeat."""
    is_result = bool(account.games) and any(account.has(index, "=outcome") for index in indices)
    return not is_result and any(letter.isdigit() for index in indices for letter in account.facts[index].text)


def _worth(account: Account, indices: Sequence[int]) -> float:
    """In a game report, by its deeds and by whom the headline names. In other news, by how early it comes."""
    facts = [account.facts[index] for index in indices]
    importance = 0.3 * min(1.0, max(fact.importance for fact in facts))
    if not account.is_play:
        return importance - 0.1 * indices[0]
    parts = [part for fact in facts for part in fact.parts if part.did]
    deeds = {term for part in parts for term in part.did}
    headlined = {part.person for fact in account.facts if fact.sentence == 0 for part in fact.parts}
    figures = sum(term[0] == "#" for term in deeds)
    is_headlined = any(part.person in headlined for part in parts)
    leans_on_context = bool(facts[0].unsaid or _POINTING.search(facts[0].text)) or not any(
        part.is_subject for part in parts
    )
    names = (account.people[part.person].surname for part in parts)
    is_nameless = not any(name in fact.text for name in names for fact in facts) and "は" in facts[0].text[:4]  # 打球は
    return (
        importance
        - 2.0 * is_nameless
        - 1.5 * leans_on_context
        + sum(_WEIGHTS.get(term, 0.0) for term in deeds)
        + 0.2 * figures
        + 2.0 * is_headlined
    )


def _passage_mark(entry: Entry, fact: Fact) -> str:
    return f"{zlib.crc32(entry.key.encode(errors='replace')):x}:{fact.passage}"


def _deeds(account: Account, fact: Fact) -> Iterator[str]:
    for part in fact.parts:
        for term in sorted(part.did.intersection(_WEIGHTS)):
            yield f"{fact.day}:{account.people[part.person].surname}{term}"
