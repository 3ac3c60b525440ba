"""Questions about a game's result, which are answered from the game and not from any one sentence."""

from dataclasses import dataclass
from datetime import date

from knowledge.index import Entry, Scope
from knowledge.matching.search import period_of
from knowledge.questions.records import Question
from knowledge.reading.records import Game

_ABOUT_A_RESULT = {"=outcome", "=score", "=win", "=lose", "=draw", "=game", "=opponent"}
_RUNS = {"=scoring", "=allowed", "#scoring", "#allowed", "=score"}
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
