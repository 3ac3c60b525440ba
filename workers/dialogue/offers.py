"""What to say when the news does not answer: that no report was found, and the nearest item (the paper's figure 5).

It never says that the thing did not happen, since no article need mention it.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from knowledge.index import Entry
from knowledge.matching.match import Match
from knowledge.matching.passages import is_repeat
from knowledge.matching.results import asks_result
from knowledge.questions.records import Question
from workers.dialogue.reasons import NEAREST, NOTHING_NEAR
from workers.dialogue.turns import Draft, Turn, cite
from workers.dialogue.wording import MAX_CHARS

_NEAR = 0.4  # The chance of an answer among the weighed clauses, from which the best is worth offering.
_THE_POINT, _A_SURE_ANSWER, _BUT = "お尋ねの点は記事に", "確かな答えは", "見つかりませんが、"


def nearest(turn: Turn, question: Question, within: Sequence[Entry], weighed: Sequence[Match]) -> Draft:
    """`weighed` are the clauses that were too unlikely to be given as the answer."""
    about, lacking = _about(question), _lacking(turn, question)
    room = MAX_CHARS - max(len(lacking), len(_THE_POINT)) - len(_BUT)
    if sum(match.chance for match in weighed) >= _NEAR:
        return _offered(_A_SURE_ANSWER, _told(turn, weighed[0], room), within)
    is_relaxed = about.has_subject and not (question.is_long or asks_result(question))
    for match in turn.search.answers(about, within)[:1] if is_relaxed else ():
        if is_repeat(match, turn.focus.told):
            return _nothing(_THE_POINT, within)
        return _offered(_THE_POINT, _told(turn, match, room), within)
    for offer in _farther(turn, question, within, room):
        # If news of the same subject and day was found, it is only the point that is lacking.
        entry = offer.told[0].entry
        is_of_them = all(name.surname in entry.account.terms for name in question.names)
        is_found = is_of_them and question.day in (None, entry.day, entry.day_published)
        return _offered(_THE_POINT if is_found else lacking, offer, within)
    return _nothing(lacking, within)


def _offered(lacking: str, offer: Draft, within: Sequence[Entry]) -> Draft:
    return Draft(lacking + _BUT + offer.text, offer.told, NEAREST, within, kind="related")


def _nothing(lacking: str, within: Sequence[Entry]) -> Draft:
    return Draft(f"すみません、{lacking}見つかりませんでした。", (), NOTHING_NEAR, within, "none")


def _lacking(turn: Turn, question: Question) -> str:
    if question.is_long:  # Its names only describe what is asked, and the news may well have them.
        return _THE_POINT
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
    newest = (entry for entry in (turn.scope.newest(f"@{team}", 8) if team else ()) if team in entry.teams)
    for entry in chain(within[:1], newest):
        game = next((game for game in entry.games if team in game.teams and game.score), None)
        yield (
            Draft(turn.wording.result(game, team, question.day), [cite(entry)], NEAREST)
            if game
            else turn.summary(entry, team, NEAREST, room)
        )


def _team(turn: Turn, question: Question, within: Sequence[Entry]) -> str:
    """A player's team is the one that the news last gave him, since the roster may be stale."""
    known = (turn.scope.person(name.full_name) for name in question.names[:1])
    teams = [question.side, *question.teams, *(person.team for person in known if person)]
    teams += [name.team for name in question.names] + [team for entry in within[:1] for team in entry.account.teams]
    return next((team for team in teams if team), "")


def _told(turn: Turn, match: Match, room: int) -> Draft:
    return Draft(turn.wording.facts([match], room, in_full=not match.is_answer), [match], NEAREST)
