"""Questions about a game's result, which are answered from the game and not from any one sentence."""

from dataclasses import dataclass
from datetime import date

from knowledge.index import Entry, Scope
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.search import Search
from knowledge.questions.records import Question
from knowledge.reading.records import Game
from knowledge.stories import game_term

_ABOUT_A_RESULT = {"=outcome", "=score", "=win", "=lose", "=draw", "=game", "=opponent"}
_RUNS = {"=scoring", "=allowed", "#scoring", "#allowed", "=score"}
_OLD_GAME_DAYS, _LAST_SEASON_DAYS = 3, 60
_RECENT = 8  # Of a team's latest results, in case one looks back at an earlier game.
_MEETINGS = 100  # Of its latest results, to find one against a given team.
_REPORTS = 3


@dataclass(frozen=True)
class Result:
    """`entry` is the fullest report of the game, and `reports` are all of them."""

    game: Game
    entry: Entry
    reports: tuple[Entry, ...]


def asks_result(question: Question) -> bool:
    """どうだった, 勝った？, 何対何, 何点取った and どこに負けた all do."""
    is_specific = any(need.kind != "concept" for need in question.firm_needs)
    if question.names or is_specific or "upcoming" in question.cues or question.gap == "who":
        return False
    concepts = {need.terms[0] for need in question.needs if need.terms[0][0] == "="}
    if question.gap == "amount":
        return concepts <= _ABOUT_A_RESULT | _RUNS and not _RUNS.isdisjoint(question.counts)
    if not concepts and question.gap not in ("how", "what", "where"):
        is_vague = (
            not question.gap
            and "seeks_assent" not in question.cues
            and all(need.kind == "soft" for need in question.needs)
        )
        return is_vague or "versus" in question.cues
    return concepts <= _ABOUT_A_RESULT | ({"=place"} if question.gap in ("where", "which") else set())


def asks_run(question: Question, vocabulary: Vocabulary) -> bool:
    """連勝してる？, 何連敗？ and 連敗止まった？ do."""
    terms = (*question.concepts, *question.counts[:1])
    return question.is_in_concepts and any(vocabulary.is_a(f"={term[1:]}", "=run") for term in terms)


def find_result(scope: Scope, teams: tuple[str, ...], day: date | None, outcome: str = "") -> Result | None:
    """The game of these teams on a day, or else their latest: with an `outcome`, their latest win, loss or draw."""
    if day is None:
        entries = scope.newest(game_term(teams[0], outcome), _RECENT if len(teams) == 1 else _MEETINGS)
        games = (game for game, _ in _games_of(teams, entries) if outcome in ("", game.outcome(teams[0])))
        day = max((game.day for game in games), default=date.min)
    reports = [pair for pair in _games_of(teams, scope.newest(game_term(teams[0], day), _RECENT)) if pair[0].day == day]
    reports = sorted(reports, key=lambda pair: _fullness(pair[0]), reverse=True)[:_REPORTS]
    if not reports:
        return None
    game, entry = max(reports, key=lambda pair: (_fullness(pair[0]), len(pair[1].account.people)))
    return Result(game, entry, tuple(entry for _, entry in reports))


def _games_of(teams: tuple[str, ...], entries: list[Entry]) -> list[tuple[Game, Entry]]:
    return [(game, entry) for entry in entries for game in entry.games if {game.winner, game.loser}.issuperset(teams)]


def _fullness(game: Game) -> tuple[bool, int]:
    return game.score is not None, len(game.teams)


def is_superseded(scope: Scope, result: Result, question: Question) -> bool:
    """A later game may be reported without its result. And days after a game, どうなった means other news."""
    team, is_open = question.teams[0], question.gap in ("how", "what", "") and not question.concepts
    for account in (entry.account for entry in scope.newest(f"@{team}", 8) if entry.day > result.game.day):
        if team in account.teams:
            days = (account.day - result.game.day).days
            is_game = account.is_play and "=play" in account.terms and not account.facts[0].is_planned
            is_stale = "news" in question.cues or days > (_OLD_GAME_DAYS if is_open else _LAST_SEASON_DAYS)
            if is_game or is_stale or "=called_off" in account.terms:
                return True
    return False


def latest_reports(search: Search, question: Question) -> list[Entry]:
    """阪神の先発は？ means the latest game's, and must not be answered from an earlier one."""
    is_routine = all(need.kind == "concept" for need in question.firm_needs) and question.gap != "when"
    is_play = any(search.vocabulary.is_a(f"={term[1:]}", "=play") for term in (*question.concepts, *question.counts))
    is_of_last_game = is_routine and (is_play or (asks_run(question, search.vocabulary) and question.gap != "which"))
    if question.day or question.names or "upcoming" in question.cues or not (question.teams and is_of_last_game):
        return []
    result = find_result(search.scope, question.teams, None)
    entries = search.scope.newest(f"@{question.teams[0]}", 6) if result else []
    return [entry for entry in entries if result and entry.day >= result.game.day and not entry.account.setting]
