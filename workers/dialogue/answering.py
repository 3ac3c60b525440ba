"""Answering a whole question: from a game, from facts, by asking who is meant, or with the nearest news."""

from collections.abc import Sequence
from datetime import timedelta

from knowledge.index import EVERY_STORY, Entry
from knowledge.matching.match import Match
from knowledge.matching.namesakes import people_meant
from knowledge.matching.passages import is_repeat, passages
from knowledge.matching.results import asks_result, latest_reports
from knowledge.questions.records import Question
from knowledge.reading.events import is_told
from workers.dialogue import reasons
from workers.dialogue.games import tell_game, with_teams
from workers.dialogue.headlines import latest
from workers.dialogue.offers import nearest
from workers.dialogue.records import Focus, Reply
from workers.dialogue.turns import Draft, Turn, plain_reply
from workers.dialogue.wording import MAX_CHARS

_IN_ANY_CLAUSE = ("which", "what", "manner", "why", "where", "how", "when")  # Gaps whose filler is not pinned down.
_STILL_NEWS = timedelta(3)
_ALL_TOLD = "この話題で、ほかにお伝えできる記事は見つかりませんでした。"


def answer(turn: Turn, question: Question, within: Sequence[Entry] = ()) -> Reply:
    """`within` are the stories of the thread, to which a follow-up keeps."""
    if is_result := asks_result(question):
        question = with_teams(turn, question, within)
        if draft := tell_game(turn, question, within):
            return turn.reply(question, draft)
    if not (question.has_subject or within or (question.firm_needs and not is_result)) and question.gap in (
        "",
        "how",
        "what",
        "which",
    ):
        return turn.reply(question, latest(turn, question))
    within = within or latest_reports(turn.search, question)
    matches = turn.search.answers(question, within)
    if not matches or (is_result and question.teams and not _stands_in_for_result(question, matches[0])):
        return turn.reply(question, nearest(turn, question, within))
    if question.names and question.gap != "who" and (people := people_meant(matches, turn.interests)):
        if len(people) > 1:
            focus = Focus(question, asked_which=True)
            return plain_reply("none", turn.wording.which_of(people), reasons.NAMESAKES, focus)
        matches = [match for match in matches if match.person is None or match.person.may_be(people[0])]
    return turn.reply(question, _tell(turn, question, matches))


def more(turn: Turn, question: Question, stories: Sequence[Entry], events: set[str], *, in_detail: bool) -> Reply:
    """What the thread has not had: more that answers its question, the rest of its stories, then other stories."""
    answers = turn.search.answers(question, stories) if question.names or question.gap == "who" else []
    untold = [m for m in (*answers, *passages(stories, question.side)) if m.is_in_body and not is_repeat(m, turn.told)]
    if untold:
        told = turn.with_second(untold) if in_detail else untold[:1]
        return turn.reply(question, Draft(turn.wording.facts(told), told, reasons.UNTOLD, stories))
    for entry in () if in_detail else _others(turn, question, events):
        return turn.reply(question, turn.summary(entry, question.side, reasons.UNTOLD))
    return turn.reply(question, Draft(_ALL_TOLD, (), reasons.ALL_TOLD, stories, "none"))


def _others(turn: Turn, question: Question, events: set[str]) -> list[Entry]:
    terms = [name.surname for name in question.names] + [f"@{team}" for team in question.teams]
    entries = turn.scope.newest(next(iter(terms), EVERY_STORY), 20, since=turn.scope.at - _STILL_NEWS)
    return [entry for entry in entries if entry.account.facts and not is_told(entry.account, events)]


def _stands_in_for_result(question: Question, match: Match) -> bool:
    """With no game to tell, どうなった may still be answered by other news, but 勝った？ may not."""
    if question.gap in ("how", "what", "") and not question.concepts:
        return not match.entry.account.is_play or not question.day
    return question.gap in ("where", "which")


def _tell(turn: Turn, question: Question, matches: Sequence[Match]) -> Draft:
    best, account = matches[0], matches[0].entry.account
    of_event = [
        m
        for m in matches
        if m.entry is best.entry or (m.entry.day == account.day and _is_one_event(m.entry, best.entry))
    ]
    stories = [match.entry for match in of_event]
    stage = reasons.EXACT if best.is_exact else reasons.WORDS if question.is_long else reasons.PARTIAL
    why = stage.with_values(share=best.coverage, count=len(matches))
    if everyone := _everyone(turn, question, of_event):
        text = turn.wording.facts(everyone)
        if len(everyone) > 2 or len(text) > MAX_CHARS:
            text = turn.wording.roll_call(everyone, turn.search.vocabulary.word_for(min(question.concepts)))
        return Draft(text, everyone, why, stories)
    if question.names and question.gap in ("", "how", "what") and account.is_play and not question.is_long:
        as_good = [m for m in of_event[1:] if m.coverage >= best.coverage and m.is_active and m.is_in_body]
        if len(told := turn.with_second([best, *as_good])) > 1:
            return Draft(turn.wording.facts(told), told, why, stories)
    in_full = question.is_long or question.gap in _IN_ANY_CLAUSE or "several" in question.cues
    return Draft(turn.wording.facts([best], in_full=in_full), [best], why, stories)


def _is_one_event(one: Entry, other: Entry) -> bool:
    return not set(one.account.events).isdisjoint(other.account.events)


def _everyone(turn: Turn, question: Question, matches: Sequence[Match]) -> list[Match]:
    """誰がホームランを打った has as many answers as there were home runs; 誰が先発した has one."""
    vocabulary, best = turn.search.vocabulary, matches[0]
    deeds = [term for term in question.concepts if vocabulary.is_a(term, "=play")]
    is_open = question.gap_stance == "did" and not question.is_long and question.cues.isdisjoint(("first", "last"))
    if not is_open or len(deeds) != 1 or vocabulary.concepts[deeds[0]].gap:
        return []
    people: dict[str, Match] = {}
    for match in matches:
        if match.person and match.entry is best.entry and match.is_in_body and match.coverage >= best.coverage - 0.08:
            people.setdefault(match.person.full_name, match)
    found = sorted(people.values(), key=lambda match: match.fact)
    return found if len({match.fact for match in found}) > 1 else []
