"""What to say when the news does not answer: that no report was found, and the nearest item (the paper's figure 5).

It never says that the thing did not happen, since no article need mention it.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from knowledge.index import Entry
from knowledge.matching.results import asks_result
from knowledge.matching.scoring import Match
from knowledge.questions.records import Question
from workers.dialogue.turns import Draft, Turn
from workers.dialogue.wording import MAX_CHARS

_WHY = "no fact answers; the nearest is offered"


def nearest(turn: Turn, question: Question, within: Sequence[Entry]) -> Draft:
    about = _about(question)
    is_present = about.has_subject and not asks_result(question) and (found := turn.search.answers(about, within))
    lacking = "お尋ねの点は記事に" if is_present else _lacking(turn, question)
    opening = f"{lacking}見つかりませんが、"
    room = MAX_CHARS - len(opening)
    offers = [_told(turn, found[0], room)] if is_present else _farther(turn, question, within, room)
    for offer in offers:
        return Draft(opening + offer.text, offer.told, _WHY, within, kind="related")
    return Draft(
        f"すみません、{lacking}見つかりませんでした。", (), "no fact answers, and none is near", within, "none"
    )


def _lacking(turn: Turn, question: Question) -> str:
    names = [name.full_name for name in question.names] + [turn.wording.team(team) for team in question.teams]
    day = [turn.wording.day(question.day)] if question.day else []
    thing = "試合結果は記事に" if question.teams and asks_result(question) else "記事は"
    return "の".join([*(names[:1] or ["お尋ね"]), *day, thing])


def _about(question: Question) -> Question:
    """The question with its predicate relaxed away: anything about the same people on the same day."""
    names = tuple(need for need in question.needs if need.kind == "name")
    teams = question.teams if question.names or names else ()
    return Question(teams, question.side, question.names, names, "how", day=question.day)


def _farther(turn: Turn, question: Question, within: Sequence[Entry], room: int) -> Iterator[Draft]:
    """With its subject relaxed away, a teammate who did the same; then the subject on any day; then the team's news."""
    team = _team(turn, question, within)
    deeds = tuple(need for need in question.needs if need.kind == "concept")
    if question.names and team and deeds and (question.day or within):
        teammate = Question((team,), team, (), deeds, "who", "did", day=question.day)
        yield from (_told(turn, match, room) for match in turn.search.answers(teammate, within)[:1])
    if (about := _about(question)).has_subject and (question.day or within):
        yield from (_told(turn, match, room) for match in turn.search.answers(replace(about, day=None))[:1])
    for entry in [*within[:1], *(turn.scope.newest(f"@{team}", 1) if team else ())]:
        yield turn.summary(entry, team, _WHY, room)


def _team(turn: Turn, question: Question, within: Sequence[Entry]) -> str:
    """A player's team is the one that the news last gave him, since the roster may be stale."""
    known = (turn.scope.person(name.full_name) for name in question.names[:1])
    teams = [question.side, *question.teams, *(person.team for person in known if person)]
    teams += [name.team for name in question.names] + [team for entry in within[:1] for team in entry.account.teams]
    return next((team for team in teams if team), "")


def _told(turn: Turn, match: Match, room: int) -> Draft:
    return Draft(turn.wording.facts([match], room), [match], _WHY)
