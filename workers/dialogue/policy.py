"""The dialogue policy: a pure function of a message, the channel's history, the news and the time."""

from collections.abc import Sequence, Set
from datetime import datetime, timedelta

from msgspec.structs import replace

from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import Pack
from knowledge.index import Entry, NewsIndex
from knowledge.language.marks import Marker
from knowledge.matching.search import Search
from knowledge.questions.reading import QuestionReader
from knowledge.questions.records import Question
from models.tokens import normalise
from workers.dialogue import answering, idle, reasons, threads
from workers.dialogue.headlines import latest
from workers.dialogue.records import Exchange, Focus, Reply, Utterance
from workers.dialogue.routing import route
from workers.dialogue.turns import Turn, plain_reply, topics_of
from workers.dialogue.wording import Wording

_NO_THREAD = "どの話題のことでしょうか？チーム名や選手名を添えて聞いてください。"


class Dialogue:
    """Everywhere, `feeds` are those that the server sees (None for all), and `teams` those the channel follows."""

    def __init__(self, pack: Pack, index: NewsIndex) -> None:
        self._pack, self._index = pack, index
        self._marker = Marker(pack)
        analyser = Analyser(pack)
        analyser.question("")  # Loads its model now, so that the first question does not wait for it.
        self.questions = QuestionReader(analyser, self._marker)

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
        focus = focus if threads.goes_on(question, stories) else None
        path = route(question, in_thread=focus is not None, was_asked_which=bool(focus and focus.asked_which))
        if path == "chat":
            return _small_talk(question)
        if path in ("more", "detail"):
            if not focus or not stories:
                return plain_reply("none", _NO_THREAD, reasons.NO_THREAD)
            return answering.more(turn, focus.question, stories, _events(history), in_detail=path == "detail")
        reply = _follow_up(turn, question, focus, stories) if focus else answering.answer(turn, question)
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
        lines += [f"route: {route(question, in_thread=False)}", *_described(question)]
        for match in turn.search.candidates(question)[:8]:
            fact = match.entry.account.facts[match.fact].text
            lines.append(f"candidate: score {match.score:.2f}, coverage {match.coverage:.2f}, {match.entry.id}: {fact}")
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
        return Turn(search, Wording(self._pack, at), interests, focus.told if focus else ())


def _small_talk(question: Question) -> Reply:
    topics = topics_of(question)
    return plain_reply("chat", "", reasons.SMALL_TALK, Focus(topics=topics) if topics else None)


def _settles(reply: Reply, question: Question, at: datetime) -> bool:
    """Whether the news answers a line that may be small talk. Some old article has any everyday word."""
    if reply.kind != "answer" or not (question.firm_needs or question.gap):
        return False
    titles = [normalise(source.title) for source in reply.sources]
    is_todays = "past" in question.cues and at - reply.sources[0].published <= timedelta(1)
    return (
        question.has_subject
        or is_todays
        or any(word in title for word in question.words if len(word) > 1 for title in titles)
    )


def _follow_up(turn: Turn, question: Question, focus: Focus, stories: Sequence[Entry]) -> Reply:
    """A question about the thread's event keeps to its reports, unless it turns out to have a subject of its own."""
    whole = threads.completed(question, focus, stories)
    if whole.day or not stories or not threads.continues(question, stories, turn.scope):
        return answering.answer(turn, question if question.is_long else whole)
    reply = answering.answer(turn, whole, stories)
    if reply.kind == "answer":
        return reply
    if question.is_long or (not question.has_subject and _is_headline_news(turn, question)):
        return answering.answer(turn, question)
    is_routine = stories[0].account.is_play and all(need.kind == "concept" for need in question.firm_needs)
    return reply if is_routine or not question.has_subject else answering.answer(turn, whole)


def _is_headline_news(turn: Turn, question: Question) -> bool:
    """沢村賞だれ？ changes the subject, since a story is headlined so. 先発は？ and 何歳？ do not."""
    vocabulary = turn.search.vocabulary
    terms = [need.terms[0] for need in question.firm_needs]
    is_topic = all(not vocabulary.is_a(term, kind) for term in terms for kind in ("=play", "=outcome", "=quote"))
    is_named = any(term[0] != "=" or vocabulary.is_a(term, "=award") for term in terms) or len(terms) > 1
    for match in turn.search.answers(question)[:1] if is_topic and is_named else ():
        account = match.entry.account
        return any(account.facts[index].sentence == 0 for index in account.facts_with(terms))
    return False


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
