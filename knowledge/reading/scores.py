"""Scores in a clause: which is the final one, and which teams stand beside it."""

import re

from knowledge.domain.pack import Pack, Team
from knowledge.language.marks import Mark, Marker
from knowledge.language.numbers import SCORE
from knowledge.reading.clauses import Clause

_TOTALS = ("通算", "計", "成績", "トータル", "PK", "PK戦")  # A series or a shoot-out has a score too.
_LONGEST_TEAM = 16
_MID_GAME = re.compile(
    r"の(?:同点|まま|延長|場面|[\d一二三四五六七八九十初]+回)|から|で(?:迎|同点|リード|並|延長|[\d一二三四五六七八九十]+回)"
    r"|と(?:リード|し|され|迫|追|逆転され)|に追"
)


def outcome_of(mark: Mark) -> str:
    """=win, =lose or =draw, if the mark tells one."""
    if mark.negated or "=outcome" not in mark.concepts:
        return ""
    return next((term for term in ("=draw", "=lose", "=win") if term in mark.concepts), "")


def final_score(clause: Clause, marker: Marker) -> re.Match[str] | None:
    """The score with which the clause says that a game ended, as a match in its text."""
    text = clause.text
    scores = [
        score
        for score in SCORE.finditer(text)
        if not _MID_GAME.match(text, score.end()) and not text.endswith(_TOTALS, 0, score.start())
    ]
    if not scores:
        return None
    score = scores[-1]
    says_so = any(
        outcome_of(mark) or ("=score" in mark.terms and not clause.sentence.text[mark.start].isdigit())
        for mark in clause.marks
    )
    is_news = clause.number <= 1 or "=winning_deed" in clause.concepts
    is_lead = is_news and (clause.is_headline or text.startswith("で", score.end()))
    return score if says_so or is_lead or clause.is_dateline or all(sides_of(text, score, marker.pack)) else None


def runs_of(score: re.Match[str]) -> tuple[int, int]:
    return int(score[1]), int(score[2])


def sides_of(text: str, score: re.Match[str], pack: Pack) -> tuple[str, str]:
    """The teams on either side of a score: 阪神3-2中日, or 神3-2中."""
    before, after = text[: score.start()].rstrip(), text[score.end() :].lstrip()
    lengths = range(_LONGEST_TEAM, 0, -1)
    first, second = (
        next((team.id for name in names for team in pack.named(name) if isinstance(team, Team)), "")
        for names in ([before[-n:] for n in lengths], [after[:n] for n in lengths])
    )
    initials = re.search(r"(?<!\w)[^\W\d]{1,2}$", before), re.match(r"[^\W\d]{1,2}(?!\w)", after)
    if all(initials) and not (first and second):
        first, second = (_by_initial(found[0], pack) if found else "" for found in initials)
    return first, second


def _by_initial(initial: str, pack: Pack) -> str:
    teams = [team for team in pack.teams if team.initial == initial]
    teams = teams or [team for team in pack.teams if team.name.startswith(initial)]
    return teams[0].id if len(teams) == 1 else ""
