"""The paper's proactive presentation: which story a quiet channel would most like to hear, and its lead-in."""

from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import timedelta

from knowledge.index import EVERY_STORY, Entry
from knowledge.questions.records import Question
from knowledge.reading.events import is_told
from workers.dialogue.reasons import IDLE, IDLE_ALL_TOLD, IDLE_NO_NEWS, Reason
from workers.dialogue.records import Reply
from workers.dialogue.turns import Turn, plain_reply
from workers.dialogue.wording import MAX_CHARS

FRESH_FOR = timedelta(hours=18)  # Long enough for last night's game to outlast the quiet hours.
_CANDIDATES = 40  # Of each team's newest stories.


def post(turn: Turn, told: Set[str]) -> Reply:
    """A channel with a team hears only of that team, and one with none hears of all."""
    teams = turn.interests.teams()
    fresh = _fresh(turn, teams)
    untold = [entry for entry in fresh if not is_told(entry.account, told)]
    why = IDLE if untold else IDLE_ALL_TOLD if fresh else IDLE_NO_NEWS
    why = _about(why, [turn.wording.team(team) for team in teams], len(untold))
    if not untold:
        return plain_reply("none", "", why)
    entry = max(untold, key=lambda entry: _worth(entry, turn))
    team = next((team for team in teams if team in entry.teams), "")
    opening = turn.wording.lead_in(team, was_named=turn.interests.was_named(team))
    side = team or next(iter(entry.teams), "")
    draft = turn.summary(entry, side, why, MAX_CHARS - len(opening))
    return turn.reply(Question((side,) if side else (), side, gap="how"), replace(draft, text=opening + draft.text))


def _about(reason: Reason, teams: Sequence[str], count: int) -> Reason:
    english = reason.with_values(teams=", ".join(teams) or "any team", count=count).english
    return Reason(english, reason.with_values(teams="、".join(teams) or "全チーム", count=count).japanese)


def _fresh(turn: Turn, teams: Sequence[str]) -> list[Entry]:
    since = turn.scope.at - FRESH_FOR
    terms = [f"@{team}" for team in teams] or [EVERY_STORY]
    found = {entry.key: entry for term in terms for entry in turn.scope.newest(term, _CANDIDATES, since=since)}
    current = [entry for entry in found.values() if entry.announce and _is_current(entry)]
    return [entry for entry in current if not teams or not set(teams).isdisjoint(entry.teams)]


def _is_current(entry: Entry) -> bool:
    """A look back at an old game is no news."""
    account = entry.account
    return bool(account.facts) and (not account.is_play or (entry.day_published - account.day).days <= 1)


def _worth(entry: Entry, turn: Turn) -> float:
    account = entry.account
    importance = max(min(fact.importance, 1.0) for fact in account.facts)
    is_notable = bool(account.games) or any(key.startswith("news:") for key in account.events)
    age = (turn.scope.at - entry.published) / FRESH_FOR
    return 2.0 * turn.interests.in_story(account) + 0.5 * importance + 0.5 * is_notable - 0.3 * age
