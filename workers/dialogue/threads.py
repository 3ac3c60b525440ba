"""A channel's history as context: whose thread a message continues, and what the message leaves unsaid."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import chain, islice

from msgspec.structs import replace

from knowledge.index import Entry, Scope
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.nearness import holders_of
from knowledge.questions.intent import Thread
from knowledge.questions.records import Name, Need, Question
from knowledge.topics import Interests
from workers.dialogue.records import Exchange, Focus, Utterance
from workers.dialogue.turns import MAX_STORIES

_ASKING_ON = ("why", "when", "where", "manner", "who", "which")
_KANA = re.compile("[ぁ-んー]+")
_BRIEF = 14
_OF_ANY_STORY = ("=play", "=outcome", "=quote", "=reason", "=place", "=money", "=age")
_ANY_THING = {"?unit:個"}
_OPPONENT = ("=opponent",)
_THREAD_LASTS = timedelta(minutes=45)


def thread_of(utterance: Utterance, history: Sequence[Exchange]) -> Focus | None:
    """The focus that a message goes on from, with all that its thread has been told of the same stories.

    Later replies count too, so pressing ほかには twice on one message goes on from the second answer.
    """
    exchange = _continued(utterance, history)
    if exchange is None or (focus := exchange.reply.focus) is None:
        return None
    since, stories = exchange.utterance.at - _THREAD_LASTS, set(focus.stories)
    thread = (other.reply.focus for other in history if other.utterance.at >= since)
    told = {mark for other in thread if other and not stories.isdisjoint(other.stories) for mark in other.told}
    return replace(focus, told=tuple(told))


def stories_of(focus: Focus | None, scope: Scope) -> list[Entry]:
    """The thread's stories that can still be seen, with other outlets' reports of the same event."""
    stories = [entry for key in (focus.stories if focus else ()) if (entry := scope.entry(key))]
    if not stories:
        return []
    first = stories[0]
    near = scope.search([f"@{team}" for team in first.teams[:1]], {}, 2 * MAX_STORIES, day=first.day)
    others = (entry for entry in near if entry.day == first.day and entry not in stories)
    same = (entry for entry in others if not set(entry.account.events).isdisjoint(first.account.events))
    return list(islice(chain(stories, same), MAX_STORIES))


def interests_of(history: Sequence[Exchange], followed: Sequence[str], at: datetime) -> Interests:
    """Only what people said counts, or idle posts would feed on themselves."""
    spoken = [(e.utterance.at, e.reply.focus.topics) for e in history if e.utterance.user and e.reply.focus]
    return Interests(spoken, followed, at)


def nearness(question: Question, focus: Focus | None, stories: Sequence[Entry]) -> Thread:
    return "" if focus is None else "near" if _goes_on(question, stories) else "far"


def _goes_on(question: Question, stories: Sequence[Entry]) -> bool:
    """Whether a line can continue the thread. Its own words must be of the domain, or in the thread's stories."""
    if question.has_subject or question.is_of_domain or "=quote" in question.concepts or "other_games" in question.cues:
        return True
    own = [need for need in question.needs if need.kind != "soft" or _is_a_word_of_its_own(need)]
    foreign = [need for need in own if not any(holders_of(need, need.terms, entry.account) for entry in stories)]
    # 賞金は？ and 相手は誰？ ask for a fact, whether or not the story has it.
    is_attribute = question.text.rstrip("?").endswith("は") or question.gap in ("who", "amount")
    is_attribute &= all(need.kind != "verb" for need in foreign)
    asks_on = question.gap in _ASKING_ON and question.cues.isdisjoint(("personal", "everyday"))  # なんでバレたの？
    return not foreign or ((is_attribute or asks_on) and len(question.text) <= _BRIEF and question.day is None)


def _is_a_word_of_its_own(need: Need) -> bool:
    """Not 相手 or 試合, which any story has in some form, nor kana that may have been cut wrongly."""
    return need.terms[0][0] != "=" and not _KANA.fullmatch("".join(need.literal))


def completed(question: Question, focus: Focus, stories: Sequence[Entry]) -> Question:
    """The question with what it leaves out taken from the one before."""
    before = focus.question
    day = stories[0].account.day if stories and stories[0].account.is_play else before.day
    if not question.cues.isdisjoint(("day_before", "day_after")) and day and not question.day:
        question = replace(question, day=day + timedelta(-1 if "day_before" in question.cues else 1))
    if focus.asked_which and not question.has_predicate:
        names = question.names or before.names
        return replace(before, names=tuple(replace(name, team=name.team or question.side) for name in names))
    if (question.gap, question.gap_stance, question.needs) == ("who", "did", ()):  # 打たれた？ and then 誰に？
        question = replace(question, cues=question.cues | (before.cues & {"suffers"}))
    whole = question if question.has_subject else _with_subject(question, focus)
    if not question.has_predicate and "past" not in question.cues:  # 金丸だめだったの？ has one, in words of its own.
        whole = _with_predicate(whole, before)
    if (
        whole.gap == "amount" and not question.needs and _ANY_THING.issuperset(whole.counts)
    ):  # 何個？ of what was asked.
        whole = replace(whole, counts=(*(f"#{term[1:]}" for term in sorted(before.concepts)), *whole.counts))
    return _from_other_side(whole if whole is question else replace(whole, cues=whole.cues | {"carried"}), stories)


def continues(question: Question, stories: Sequence[Entry], scope: Scope) -> bool:
    """Whether a question is about the thread's event: it names nobody, or only those who belong to it."""
    accounts = [entry.account for entry in stories]
    teams = {team for account in accounts for team in account.teams}
    surnames = {person.surname for account in accounts for person in account.people}
    words = [need for need in question.needs if need.kind == "name"]
    return (
        teams.issuperset(question.teams)
        and all(_belongs(name, teams, surnames, scope) for name in question.names)
        and all(any(holders_of(word, word.terms, account) for account in accounts) for word in words)
        and not (question.has_subject and "latest" in question.cues)
        and ("bare" in question.cues or not any(_has_later_news(name, stories, scope) for name in question.names))
    )


def new_topics(question: Question, stories: Sequence[Entry], vocabulary: Vocabulary) -> list[str]:
    """The terms by which a question with no name may change the subject. 沢村賞だれ？ has one, and 先発は？ none."""
    terms = [need.terms[0] for need in question.firm_needs if need.kind != "number"]
    topics = [term for term in terms if not any(vocabulary.is_a(term, kind) for kind in _OF_ANY_STORY)]
    new = [term for term in topics if not any(term in entry.account.terms for entry in stories)]
    is_attribute = len(terms) == 1 and all(vocabulary.is_a(term, "=news") for term in new)  # 後任だれ？
    is_award = any(vocabulary.is_a(term, "=award") for term in new)
    return [] if question.has_subject or (is_attribute and not is_award) else new


def opens_with(stories: Sequence[Entry], terms: Sequence[str]) -> bool:
    """Whether the first story has one of the terms in its headline or lead."""
    account = stories[0].account
    return any(account.facts[index].sentence <= 1 for index in account.facts_with(terms))


def _has_later_news(name: Name, stories: Sequence[Entry], scope: Scope) -> bool:
    return any(entry.day > story.day for entry in scope.newest(name.surname, 1) for story in stories[:1])


def _belongs(name: Name, teams: set[str], surnames: set[str], scope: Scope) -> bool:
    """One whom neither the roster nor the news can place is taken to belong."""
    if name.surname in surnames:
        return name.team in ("", *teams) or not teams
    known = scope.person(name.surname)
    team = known.team if known else name.team
    return team in teams if known or team else not scope.count(name.surname)


def _from_other_side(question: Question, stories: Sequence[Entry]) -> Question:
    """相手の先発は？ asks about the other team."""
    teams = stories[0].teams if stories and stories[0].account.is_play else ()
    needs = tuple(need for need in question.needs if need.terms != _OPPONENT)
    is_turned = "other_side" in question.cues and question.gap != "which" and len(teams) == 2 and question.side in teams
    return (
        replace(question, side=teams[teams[0] == question.side], needs=needs, names=())
        if is_turned and needs
        else question
    )


def _continued(utterance: Utterance, history: Sequence[Exchange]) -> Exchange | None:
    """The message replied to, unless deleted; or else the latest that is this user's or an idle post, or anybody's."""
    if utterance.replying_to:
        return next((exchange for exchange in history if exchange.utterance.id == utterance.replying_to), None)
    recent = [
        exchange
        for exchange in history
        if exchange.reply.focus
        and exchange.reply.kind != "chat"
        and utterance.at - exchange.utterance.at <= _THREAD_LASTS
    ]
    own = [exchange for exchange in recent if exchange.utterance.user in (utterance.user, "")]
    return (own or recent)[-1] if recent else None


def _with_subject(question: Question, focus: Focus) -> Question:
    """A question word by itself (なんで？) asks on about the same thing. Any other question keeps only its names."""
    before = focus.question
    is_word_alone = question.gap in _ASKING_ON and all(need.terms == _OPPONENT for need in question.needs)
    kinds = ("name", "concept", "noun", "number") if is_word_alone and "upcoming" not in question.cues else ("name",)
    return replace(
        question,
        names=_people_meant(question, focus),
        teams=before.teams,
        side=before.side or next((name.team for name in focus.people), ""),
        needs=(*(need for need in before.needs if need.kind in kinds), *question.needs),
    )


def _people_meant(question: Question, focus: Focus) -> tuple[Name, ...]:
    """何号？ is about the person last spoken of, そのあと誰？ about one near him, and 誰？ about the team."""
    people = focus.question.names or focus.people
    if question.gap != "who":
        return people
    if "suffers" in question.cues or question.gap_stance == "underwent":
        return tuple(replace(name, stance="underwent" if question.gap_stance == "did" else "did") for name in people)
    is_near = "someone_else" in question.cues or ("other_side" in question.cues and not question.firm_needs)
    return tuple(replace(name, stance="") for name in focus.question.names if is_near)


def _with_predicate(question: Question, before: Question) -> Question:
    """中野は？ asks of 中野 what was just asked of someone else. Of a team after a player, it asks how things went."""
    is_same_kind = bool(question.names) == bool(before.names)
    if not is_same_kind and (before.names or before.gap == "who" or question.names):
        return replace(question, gap="how", day=question.day or before.day)
    asked = tuple(need for need in before.needs if need.kind in ("concept", "verb", "soft"))
    return replace(
        question,
        needs=question.needs + asked,
        gap=before.gap,
        gap_stance=before.gap_stance,
        counts=before.counts,
        day=question.day or before.day,
        cues=question.cues | (before.cues & {"suffers", "versus"}),
    )
