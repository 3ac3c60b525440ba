"""The dialogue policy: a pure function of a message, the channel's history, the news and the time."""

from collections.abc import Sequence, Set
from datetime import datetime

from msgspec.structs import replace

from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import Pack
from knowledge.index import Entry, NewsIndex, Scope
from knowledge.language.marks import Marker
from knowledge.matching.search import Search, period_of
from knowledge.questions.reading import QuestionReader
from knowledge.questions.records import Question
from workers.dialogue import idle
from workers.dialogue.answering import Answering
from workers.dialogue.records import Exchange, Focus, Reply, Utterance
from workers.dialogue.routing import route
from workers.dialogue.threads import completed, interests_of, thread_of
from workers.dialogue.wording import MAX_CHARS, Wording

_NO_THREAD = "どの話題のことでしょうか？チーム名や選手名を添えて聞いてください。"


class Dialogue:
    """Everywhere, `feeds` are those that the server sees (None for all), and `teams` those the channel follows."""

    def __init__(self, pack: Pack, index: NewsIndex) -> None:
        self._pack, self._index = pack, index
        marker = Marker(pack)
        self._vocabulary = marker.vocabulary
        self._analyser = Analyser(pack)
        self.questions = QuestionReader(self._analyser, marker)
        self._analyser.question("")  # Loads its model now, so that the first question does not wait for it.

    def respond(
        self,
        utterance: Utterance,
        history: Sequence[Exchange],
        *,
        feeds: frozenset[str] | None = None,
        teams: Sequence[str] = (),
    ) -> Reply:
        """Reply to a message. `history` is oldest first. Small talk comes back with no text, for the generator."""
        scope = self._index.scope(feeds, utterance.at)
        sentence = self.questions.analyse(utterance.text, scope)
        question = self.questions.read(sentence, utterance.at)
        focus = thread_of(utterance, history)
        path = route(question, in_thread=focus is not None)
        if path == "chat":
            return _small_talk(question)
        stories = [entry for key in (focus.stories if focus else ()) if (entry := scope.entry(key))]
        answering = self._answering(scope, history, teams, focus)
        if path in ("more", "detail"):
            if not focus or not stories:
                return Reply("none", _NO_THREAD, why="a follow-up with nothing to follow")
            return answering.more(focus.question, _with_other_reports(stories, scope), in_detail=path == "detail")
        reply = _follow_up(question, focus, stories, answering, scope) if focus else answering.answer(question)
        return _small_talk(question) if path == "maybe" and reply.kind != "answer" else reply

    def headlines(
        self, name: str, *, at: datetime, feeds: frozenset[str] | None = None, teams: Sequence[str] = ()
    ) -> Reply:
        """The latest news of a team or a player, or with no name of the channel's teams."""
        scope = self._index.scope(feeds, at)
        question = replace(self.questions.read(self.questions.analyse(name, scope), at), gap="how")
        answering = self._answering(scope, (), teams)
        is_team = bool(question.teams) and not question.names and not question.needs
        return answering.latest(question) if is_team or not name.strip() else answering.answer(question)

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
        scope, interests = self._index.scope(feeds, at), interests_of(history, teams, at)
        stories = idle.fresh_stories(scope, interests)
        entry = idle.choose(stories, scope, interests, {*told, *(key for e in history for key in e.reply.events)})
        wording = Wording(self._pack, at)
        if entry is None:
            about = " about " + ", ".join(map(wording.team, interests.teams())) if interests.teams() else ""
            return Reply("none", "", why=f"all fresh news{about} has been told" if stories else f"no fresh news{about}")
        side = next((team for team in interests.teams() if team in entry.account.teams), "")
        name = wording.team(side)
        lead_in = (
            "新しいニュースです。"
            if not side
            else f"{name}のニュースです。"
            if side in teams
            else f"話題に出ていた{name}のニュースです。"
        )
        answering = self._answering(scope, history, teams)
        side = side or next(iter(entry.account.teams), "")
        text, facts = answering.summary(entry, side, MAX_CHARS - len(lead_in))
        why = f"the best of {len(stories)} fresh stories" + (f" for the channel's interest in {name}" if name else "")
        return answering.reply(
            "answer", lead_in + text, Question((side,) if side else (), side, gap="how"), facts, why=why
        )

    def explain(self, text: str, *, at: datetime, feeds: frozenset[str] | None = None) -> list[str]:
        """How a question is read, and the facts that compete to answer it."""
        scope = self._index.scope(feeds, at)
        sentence = self.questions.analyse(text, scope)
        question = self.questions.read(sentence, at)
        lines = [
            f"frame: {f.predicate}({', '.join(f'{a.case} {a.text}' for a in f.arguments)})" for f in sentence.frames
        ]
        lines += [f"route: {route(question, in_thread=False)}", f"question: {question}"]
        for match in Search(scope, self._vocabulary).candidates(question)[:8]:
            fact = match.entry.account.facts[match.fact].text
            lines.append(f"candidate: score {match.score:.2f}, coverage {match.coverage:.2f}, {match.entry.id}: {fact}")
        return lines

    def _answering(
        self, scope: Scope, history: Sequence[Exchange], teams: Sequence[str], focus: Focus | None = None
    ) -> Answering:
        search, wording = Search(scope, self._vocabulary), Wording(self._pack, scope.at)
        return Answering(search, wording, interests_of(history, teams, scope.at), focus.told if focus else ())


def _small_talk(question: Question) -> Reply:
    teams = [team for team in (*question.teams, *(name.team for name in question.names)) if team]
    return Reply(
        "chat", "", why="small talk", focus=Focus(topics=tuple((team, "") for team in teams)) if teams else None
    )


def _follow_up(question: Question, focus: Focus, stories: list[Entry], answering: Answering, scope: Scope) -> Reply:
    """A question about the thread's event keeps to its reports. Only one that has its own subject may leave them."""
    whole = _from_other_side(completed(question, focus, stories), stories)
    if not whole.day and stories and _continues(question, stories):
        reply = answering.answer(whole, _with_other_reports(stories, scope))
        is_of_the_game = (
            stories[0].account.is_play
            and not question.is_long
            and all(n.kind == "concept" for n in question.firm_needs)
        )
        if reply.kind == "answer" or not (question.has_subject or question.is_long) or is_of_the_game:
            return reply
    return answering.answer(whole)


def _continues(question: Question, stories: Sequence[Entry]) -> bool:
    """Whether a question is about the thread's event: it names nobody, or only those who belong to it."""
    accounts = [entry.account for entry in stories]
    teams = {team for account in accounts for team in account.teams}
    surnames = {person.surname for account in accounts for person in account.people}
    return (
        {*question.teams} <= teams
        and all(name.team in teams or (name.surname in surnames and not name.team) for name in question.names)
        and all(
            any(need.terms[0] in account.terms for account in accounts)
            for need in question.needs
            if need.kind == "name"
        )
        and question.cues.isdisjoint(("latest",) if question.has_subject else ())
    )


def _from_other_side(question: Question, stories: Sequence[Entry]) -> Question:
    """相手の先発は？ asks about the other team."""
    teams = stories[0].account.teams if stories else ()
    if "other_side" not in question.cues or len(teams) != 2 or question.side not in teams or question.gap == "which":
        return question
    needs = tuple(need for need in question.needs if need.terms != ("=opponent",))
    return replace(question, side=teams[teams[0] == question.side], needs=needs, names=()) if needs else question


def _with_other_reports(stories: Sequence[Entry], scope: Scope) -> list[Entry]:
    """The stories with other reports of the same event."""
    account = stories[0].account
    leads = [f"@{team}" for team in account.teams[:1]]
    near = (entry for _, entry in scope.search(leads, {}, 24, period_of(account.day)) if account.day in entry.days)
    same = [entry for entry in near if not {*entry.account.events}.isdisjoint(account.events)]
    return list({entry.key: entry for entry in (*stories, *same)}.values())[:8]
