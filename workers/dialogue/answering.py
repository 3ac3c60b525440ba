"""Answering a whole question: from a game, from facts, by asking who is meant, or with the nearest news."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from knowledge.index import EVERY_STORY, Entry
from knowledge.matching.match import Match
from knowledge.matching.namesakes import people_meant
from knowledge.matching.passages import is_repeat, passages
from knowledge.matching.results import asks_result, latest_reports
from knowledge.questions.records import Question
from knowledge.reading.events import is_told
from knowledge.weighing.records import Situation
from workers.dialogue import reasons
from workers.dialogue.games import as_of_several, tell_game, with_teams
from workers.dialogue.headlines import latest
from workers.dialogue.offers import nearest
from workers.dialogue.records import Focus, Reply
from workers.dialogue.telling import tell
from workers.dialogue.turns import Draft, Turn, plain_reply

_SURE = 0.7  # The chance from which a reply is given as the answer, and not merely offered.
_STILL_NEWS = timedelta(3)
_ALL_TOLD = "この話題で、ほかにお伝えできる記事は見つかりませんでした。"


def of_several_games(turn: Turn, question: Question, thread: Sequence[Entry]) -> Reply | None:
    of_several = as_of_several(turn, question, thread)
    return turn.reply(question, latest(turn, of_several, of_games=True)) if of_several else None


def answer(turn: Turn, question: Question, within: Sequence[Entry] = ()) -> Reply:
    """`within` are the stories of the thread, to which the rules keep for a follow-up."""
    if is_result := asks_result(question):
        question = with_teams(turn, question, within)
        if question.gap == "why" and within and turn.focus.told:  # The result has been told, and the plays tell why.
            return more(turn, question, within, set(), in_detail=True)
        if draft := tell_game(turn, question, within):
            return turn.reply(question, draft)
    if _asks_for_any_news(question, is_result=is_result) and not within:
        return turn.reply(question, latest(turn, question, of_games=is_result and bool(question.concepts)))
    situation = situation_of(turn, question, within or latest_reports(turn.search, question))
    if weighed := turn.weigher.weigh(situation):
        return _from_facts(turn, situation, weighed)
    return turn.reply(question, nearest(turn, question, situation.within, ()))


def situation_of(turn: Turn, question: Question, within: Sequence[Entry] = ()) -> Situation:
    matches, focus = turn.search.candidates(question, within), turn.focus
    return Situation(question, turn.scope, matches, within, focus.question, focus.stories, focus.told)


def _from_facts(turn: Turn, situation: Situation, weighed: Sequence[Match]) -> Reply:
    question, best = situation.question, weighed[0]
    matches = [best, *(m for m in situation.matches if m.is_answer and best.is_answer and m is not best)]
    if question.names and question.gap != "who" and (people := people_meant(matches, turn.interests)):
        if len(people) > 1:
            asking = Focus(question, asked_which=True)
            return plain_reply("none", turn.wording.which_of(people), reasons.NAMESAKES, asking)
        matches = [match for match in matches if match.person is None or match.person.may_be(people[0])]
        if matches[0] is not best:  # The channel means his namesake, whom the news tells of as well.
            weighed = [replace(matches[0], chance=min(1.0, best.chance + matches[0].chance))]
    draft, chance = tell(turn, question, matches, weighed)
    return turn.reply(question, draft if chance >= _SURE else nearest(turn, question, situation.within, weighed))


def more(turn: Turn, question: Question, stories: Sequence[Entry], events: set[str], *, in_detail: bool) -> Reply:
    """What the thread has not had: more that answers its question, the rest of its stories, then other stories."""
    answers = turn.search.answers(question, stories) if question.names or question.gap == "who" else []
    untold = [
        m for m in (*answers, *passages(stories, question.side)) if m.is_in_body and not is_repeat(m, turn.focus.told)
    ]
    if untold:
        told = turn.with_second(untold) if in_detail else untold[:1]
        return turn.reply(question, Draft(turn.wording.facts(told), told, reasons.UNTOLD, stories))
    for entry in () if in_detail else _others(turn, question, events):
        return turn.reply(question, turn.summary(entry, question.side, reasons.UNTOLD))
    return turn.reply(question, Draft(_ALL_TOLD, (), reasons.ALL_TOLD, stories, "none"))


def _asks_for_any_news(question: Question, *, is_result: bool) -> bool:
    """なんかニュースある？, or 今日どうだった？ in a channel that has no team."""
    has_words = any(need.terms[0][0] != "=" for need in question.needs) or (question.firm_needs and not is_result)
    is_open = question.gap in ("", "how", "what", "which") and question.cues.isdisjoint(("other_side", "versus"))
    return is_open and not (question.has_subject or has_words)


def _others(turn: Turn, question: Question, events: set[str]) -> list[Entry]:
    terms = [name.surname for name in question.names] + [f"@{team}" for team in question.teams]
    entries = turn.scope.newest(next(iter(terms), EVERY_STORY), 20, since=turn.scope.at - _STILL_NEWS)
    return [entry for entry in entries if entry.account.facts and not is_told(entry.account, events)]
