"""Answers about a game as a whole: its result, its score, its ground, or that it was called off."""

from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.index import Entry
from knowledge.matching.match import Match
from knowledge.matching.results import Result, asks_result, find_result, is_superseded
from knowledge.questions.records import OUTCOMES, Need, Question
from workers.dialogue import reasons
from workers.dialogue.turns import Draft, Turn, cite

_CALLED_OFF = (Need("concept", ("=called_off",)),)


def with_teams(turn: Turn, question: Question, within: Sequence[Entry]) -> Question:
    """勝った？ with no team is about the thread's game, or else the channel's team."""
    teams = question.teams or (within[0].account.teams if within else tuple(turn.interests.teams()[:1]))
    return replace(question, teams=teams, side=question.side or next(iter(teams), ""))


def as_of_several(turn: Turn, question: Question, thread: Sequence[Entry] = ()) -> Question | None:
    """A question about a league's games, or those that the thread is not about, with all their teams."""
    if (
        not ("other_games" in question.cues or _asks_again(turn, question, thread))
        or question.has_subject
        or not asks_result(question)
    ):
        return _as_of_league(turn, question)
    teams = tuple(team.id for team in turn.wording.pack.teams if not any(team.id in story.teams for story in thread))
    return replace(question, teams=teams, day=question.day or next((s.day for s in thread if s.games), None))


def _asks_again(turn: Turn, question: Question, thread: Sequence[Entry]) -> bool:
    """今日の試合結果は？ means the others, once the thread has had today's result of its own team."""
    is_open = question.gap in ("", "how") and question.concepts == {"=outcome"}
    is_told = any(game.day == question.day for story in thread[:1] for game in story.games)
    return is_open and is_told and asks_result(turn.focus.question)


def _as_of_league(turn: Turn, question: Question) -> Question | None:
    """パ・リーグの結果 as a question about all that league's teams."""
    for need in question.firm_needs if not question.has_subject else ():
        teams = tuple(
            team.id for team in turn.wording.pack.teams if team.league and need.terms[0].startswith(team.league + "・")
        )
        rest = replace(question, needs=tuple(other for other in question.needs if other != need))
        if teams and rest.gap in ("", "how") and asks_result(rest):
            return replace(rest, teams=teams)
    return None


def tell_game(turn: Turn, question: Question, within: Sequence[Entry]) -> Draft | None:
    if not question.teams:
        return None
    day = question.day or (within[0].account.day if within else None)
    # どこに負けた？ takes a loss for granted, and 負けた？ does not.
    is_granted = question.gap in ("which", "when") and len(question.teams) == 1
    outcome = min(question.concepts.intersection(OUTCOMES), default="") if is_granted else ""
    result = find_result(turn.scope, question.teams, day, outcome)
    if result is None or (not day and not outcome and is_superseded(turn.scope, result, question)):
        return _called_off(turn, question)
    return _ground(turn, result) if question.gap == "where" else _result(turn, question, result)


def _result(turn: Turn, question: Question, result: Result) -> Draft | None:
    game, why = result.game, reasons.GAME
    wants_score = question.gap == "amount" or "=score" in question.concepts
    if (wants_score and not game.score) or (question.gap == "which" and len(game.teams) < 2):
        return None
    if wants_score or question.gap == "which" or game.day != result.entry.account.day:
        return Draft(turn.wording.result(game, question.side), [cite(result.entry)], why, result.reports)
    summary = turn.summary(result.entry, question.side, why)
    return Draft(summary.text, summary.told, why, result.reports)


def _ground(turn: Turn, result: Result) -> Draft | None:
    for entry in result.reports:
        for game in (game for game in entry.account.games if game.ground):
            return Draft(turn.wording.ground(game), [cite(entry)], reasons.GAME, result.reports)
    return None


def _called_off(turn: Turn, question: Question) -> Draft | None:
    matches = turn.search.answers(Question(question.teams, needs=_CALLED_OFF, day=question.day))[:1]
    for match in (match for match in matches if question.gap != "where" and not _went_on(match)):
        newest = turn.scope.newest(f"@{question.teams[0]}", 1)
        if question.day or all(entry.day_published <= match.entry.day_published for entry in newest):
            text = turn.wording.facts([match])
            return Draft(text, [match], reasons.GAME, kind="related" if question.gap == "amount" else "answer")
    return None


def _went_on(match: Match) -> bool:
    """Whether the story goes on to a result of the same day, so that the game was only nearly called off."""
    account = match.entry.account
    results = (index for index in account.facts_with(OUTCOMES) if not account.has(index, "=run"))  # 3連勝中の阪神
    later = (account.facts[index] for index in results if index > match.fact)
    return any(fact.day == match.clause.day and not fact.is_planned for fact in later)
