"""Questions about a game's result, which are answered from the game and not from any one sentence."""

from dataclasses import dataclass
from datetime import date

from knowledge.index import Entry, Scope
from knowledge.matching.search import Search, period_of
from knowledge.questions.records import Question
from knowledge.reading.records import Game

OUTCOMES = ("=win", "=lose", "=draw")
_ABOUT_A_RESULT = {"=outcome", "=score", "=win", "=lose", "=draw", "=game", "=opponent"}
_RUNS = {"=scoring", "=allowed", "#scoring", "#allowed", "=score"}
_OLD_GAME_DAYS = 3
_STORIES = 60  # How many of a team's latest stories are searched for its game.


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
        return concepts <= _ABOUT_A_RESULT | _RUNS and not _RUNS.isdisjoint({*question.counts, *concepts})
    if not concepts and question.gap not in ("how", "what", "where"):
        is_vague = not question.gap and all(need.kind == "soft" for need in question.needs)
        return is_vague or "versus" in question.cues
    return concepts <= _ABOUT_A_RESULT | ({"=place"} if question.gap in ("where", "which") else set())


def _outcome(game: Game, team: str) -> str:
    return "=draw" if game.is_draw else "=win" if team == game.winner else "=lose"


def find_result(scope: Scope, teams: tuple[str, ...], day: date | None, outcome: str = "") -> Result | None:
    """The game of these teams on a day, or else their latest: with an `outcome`, their latest win, loss or draw."""
    term = f"@{teams[0]}"
    if day:
        entries = [
            entry for _, entry in scope.search([term], {"=outcome": 1}, _STORIES, period_of(day)) if day in entry.days
        ]
    else:
        entries = scope.newest(term, _STORIES)
    found: list[tuple[Game, Entry]] = []
    for entry in entries:
        if not day and found and entry.day_published < found[0][0].day:
            break  # No earlier article can report a later game.
        for game in entry.account.games:
            if (
                {*teams} <= {*game.teams}
                and day in (None, game.day)
                and (day or outcome in ("", _outcome(game, teams[0])))
            ):
                found.append((game, entry))
        found.sort(key=lambda pair: pair[0].day, reverse=True)
    reports = [(game, entry) for game, entry in found if game.day == found[0][0].day]
    if not reports:
        return None
    game, entry = max(
        reports, key=lambda pair: (pair[0].score is not None, len(pair[0].teams), len(pair[1].account.people))
    )
    return Result(game, entry, tuple(entry for _, entry in reports))


def is_superseded(scope: Scope, result: Result, question: Question) -> bool:
    """A later game may be reported without its result. And days after a game, どうなった means other news."""
    team, is_open = question.teams[0], question.gap in ("how", "what", "") and not question.concepts
    for account in (entry.account for entry in scope.newest(f"@{team}", 8)):
        if team in account.teams and (days := (account.day - result.game.day).days) > 0:
            is_game = account.is_play and "=play" in account.terms and not account.facts[0].is_planned
            if is_game or "=called_off" in account.terms or (is_open and days > _OLD_GAME_DAYS):
                return True
    return False


def latest_reports(search: Search, question: Question) -> list[Entry]:
    """阪神の先発は？ means the latest game's, and must not be answered from an earlier one."""
    is_routine = all(need.kind == "concept" for need in question.firm_needs) and question.gap != "when"
    is_play = any(search.vocabulary.is_a(f"={term[1:]}", "=play") for term in (*question.concepts, *question.counts))
    if question.day or question.names or "upcoming" in question.cues or not (question.teams and is_routine and is_play):
        return []
    result = find_result(search.scope, question.teams, None)
    entries = search.scope.newest(f"@{question.teams[0]}", 12) if result else []
    return [entry for entry in entries if result and entry.account.day >= result.game.day and not entry.account.setting]
