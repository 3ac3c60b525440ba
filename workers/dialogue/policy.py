"""The dialogue policy: a pure function of a message, the channel's history, the news and the time."""

import dataclasses
from collections.abc import Sequence, Set
from datetime import datetime, timedelta

from msgspec.structs import replace

from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import Pack
from knowledge.index import Entry, NewsIndex
from knowledge.language.marks import Marker
from knowledge.matching.search import Search
from knowledge.questions.intent import Intent
from knowledge.questions.reading import QuestionReader
from knowledge.questions.records import Question
from knowledge.weighing.weigher import Judge, Weigher
from workers.dialogue import answering, idle, reasons, threads
from workers.dialogue.headlines import latest
from workers.dialogue.records import Exchange, Focus, Reply, Utterance
from workers.dialogue.routing import route
from workers.dialogue.turns import Turn, plain_reply, topics_of
from workers.dialogue.wording import Wording

_FRESH = timedelta(3)
_NO_THREAD = "どの話題のことでしょうか？チーム名や選手名を添えて聞いてください。"


class Dialogue:
    """Everywhere, `feeds` are those that the server sees (None for all), and `teams` those the channel follows."""

    def __init__(self, pack: Pack, index: NewsIndex, judge: Judge | None = None) -> None:
        """`judge` takes the place of the trained network, as it must while that is being trained."""
        self._pack, self._index = pack, index
        self._marker = Marker(pack)
        analyser = Analyser(pack)
        analyser.question("")  # Loads its model now, so that the first question does not wait for it.
        self.questions = QuestionReader(analyser, self._marker)
        self._intent = Intent.load()
        self._weigher = Weigher(self._marker, judge)

    def respond(
        self,
        utterance: Utterance,
        history: Sequence[Exchange],
        *,
        feeds: frozenset[str] | None = None,
        teams: Sequence[str] = (),
    ) -> Reply:
        """Reply to a message. `history` is oldest first. Small talk comes back with no text, for the generator."""
        focus = threads.thread_of(utterance, history)
        turn = self._turn(utterance.at, feeds, history, teams, focus)
        question = self.questions.read(utterance.text, turn.scope)
        stories = threads.stories_of(focus, turn.scope)
        thread = threads.nearness(question, focus, stories)
        path = route(question, self._intent, thread, was_asked_which=bool(focus and focus.asked_which))
        focus = focus if thread == "near" else None
        if path == "chat":
            return _small_talk(question)
        if path in ("more", "detail"):
            if not focus or not stories:
                return plain_reply("none", _NO_THREAD, reasons.NO_THREAD)
            return answering.more(turn, focus.question, stories, _events(history), in_detail=path == "detail")
        reply = answering.of_several_games(turn, question, stories if focus else ()) or (
            _follow_up(turn, question, focus, stories) if focus else answering.answer(turn, question)
        )
        return _small_talk(question) if path == "maybe" and not _settles(reply, question, utterance.at) else reply

    def headlines(
        self, name: str, *, at: datetime, feeds: frozenset[str] | None = None, teams: Sequence[str] = ()
    ) -> Reply:
        """The latest headlines about a team or a player, or with no name about the channel's teams."""
        turn = self._turn(at, feeds, (), teams)
        question = replace(self.questions.read(name, turn.scope), gap="how")
        if name.strip() and not (question.has_subject or question.firm_needs):
            return plain_reply("none", _NO_THREAD, reasons.NO_THREAD)
        return turn.reply(question, latest(turn, question))

    def volunteer(
        self,
        history: Sequence[Exchange],
        *,
        at: datetime,
        feeds: frozenset[str] | None = None,
        teams: Sequence[str] = (),
        told: Set[str],
    ) -> Reply:
        """The idle post: the fresh, untold story that best fits the channel. `told` are keys from `Reply.events`."""
        return idle.post(self._turn(at, feeds, history, teams), {*told, *_events(history)})

    def explain(self, text: str, *, at: datetime, feeds: frozenset[str] | None = None) -> list[str]:
        """How a question is read, and the facts that compete to answer it."""
        turn = self._turn(at, feeds, (), ())
        question = self.questions.read(text, turn.scope)
        frames = self.questions.analyse(text, turn.scope).frames
        lines = [f"frame: {f.predicate}({', '.join(f'{a.case} {a.text}' for a in f.arguments)})" for f in frames]
        lines += [f"route: {route(question, self._intent, '')}", *_described(question)]
        for match in turn.weigher.weigh(answering.situation_of(turn, question))[:8]:
            scores = f"chance {match.chance:.2f}, coverage {match.coverage:.2f}"
            lines.append(f"candidate: {scores}, {match.entry.id}: {match.clause.text}")
        return lines

    def _turn(
        self,
        at: datetime,
        feeds: frozenset[str] | None,
        history: Sequence[Exchange],
        teams: Sequence[str],
        focus: Focus | None = None,
    ) -> Turn:
        search = Search(self._index.scope(feeds, at), self._marker.vocabulary)
        interests = threads.interests_of(history, teams, at)
        return Turn(search, Wording(self._pack, at), interests, self._weigher, focus or Focus())


def _small_talk(question: Question) -> Reply:
    topics = topics_of(question)
    return plain_reply("chat", "", reasons.SMALL_TALK, Focus(topics=topics) if topics else None)


def _settles(reply: Reply, question: Question, at: datetime) -> bool:
    """Whether the news answers a line that may be small talk. Some old article has any everyday word."""
    is_wish = "personal" in question.cues and not question.gap
    is_pointed = not is_wish and bool(question.firm_needs or (question.gap and question.has_subject))
    return reply.kind == "answer" and is_pointed and (question.is_long or at - reply.sources[0].published <= _FRESH)


def _follow_up(turn: Turn, question: Question, focus: Focus, stories: Sequence[Entry]) -> Reply:
    """A question about the thread's event keeps to its reports, unless it turns out to have a subject of its own."""
    afresh = dataclasses.replace(turn, focus=Focus())
    if question.is_long:
        return answering.answer(afresh, question)
    if topics := threads.new_topics(question, stories, turn.search.vocabulary):
        reply = answering.answer(afresh, question)
        if reply.kind == "answer" and threads.opens_with(threads.stories_of(reply.focus, turn.scope), topics):
            return reply
    whole = threads.completed(question, focus, stories)
    if not threads.continues(question, stories, turn.scope):
        return answering.answer(afresh, whole)
    return answering.answer(turn, whole, () if whole.day else stories)


def _events(history: Sequence[Exchange]) -> set[str]:
    return {key for exchange in history for key in exchange.reply.events}


def _described(question: Question) -> list[str]:
    fields = {
        "teams": question.teams,
        "people": [f"{name.full_name} ({name.stance or 'named'})" for name in question.names],
        "needs": [f"{need.terms[0]} ({need.kind})" for need in question.needs],
        "gap": [question.gap or "yes or no", *question.counts],
        "day": [str(question.day)] if question.day else [],
    }
    return [f"{name}: {', '.join(values)}" for name, values in fields.items() if values]
