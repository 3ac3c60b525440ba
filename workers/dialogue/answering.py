"""One turn's decision: answer from a game or a fact, ask which person is meant, or offer the nearest news."""

from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.index import EVERY_STORY, Entry
from knowledge.matching.passages import is_repeat, lead, marks_of, passages
from knowledge.matching.results import Result, asks_result, find_result
from knowledge.matching.scoring import Match
from knowledge.matching.search import Search
from knowledge.questions.records import Name, Need, Question
from knowledge.topics import Interests
from workers.dialogue.records import Focus, Kind, Reply, Source
from workers.dialogue.wording import MAX_CHARS, Wording

_TIE = 0.12  # Scores this close do not tell two people apart.


def source_of(entry: Entry) -> Source:
    return Source(entry.id, entry.title, entry.published, entry.url, entry.outlet)


class Answering:
    """Answers within one scope at one moment. `told` is what the thread has already had."""

    def __init__(self, search: Search, wording: Wording, interests: Interests, told: Sequence[str] = ()) -> None:
        self._search, self._scope, self._wording = search, search.scope, wording
        self._interests, self._told = interests, tuple(told)

    def answer(self, question: Question, within: Sequence[Entry] = ()) -> Reply:
        """`within` are the stories of the thread, to which a follow-up keeps."""
        if asks_result(question) and (reply := self._result(question, within)):
            return reply
        if not question.has_subject and not within and not question.needs:
            return self.latest(question)
        if asks_result(question) and question.teams and (off := self._called_off(question)):
            return off
        within = within or self._latest_game(question)
        matches = self._search.answers(question, within)
        if not matches or (asks_result(question) and question.teams and not self._is_news(question, matches[0])):
            return self._nearest(question, within)
        matches, rivals = self._one_person(question, matches)
        return self._ask_which(question, rivals) if rivals else self._tell(question, matches)

    def more(self, question: Question, stories: Sequence[Entry], *, in_detail: bool) -> Reply:
        """What the thread has not had yet: more that answers its question, then the rest of its stories."""
        answers = self._search.answers(question, stories) if question.names or question.gap == "who" else []
        rest = passages(stories, question.side)
        fresh = [
            m
            for m in (*answers, *rest)
            if not m.entry.account.facts[m.fact].is_headline and not is_repeat(m, self._told)
        ]
        if not fresh:
            return self.reply(
                "none",
                "この話題で、ほかにお伝えできる記事は見つかりませんでした。",
                question,
                stories=stories,
                why="all told",
            )
        chosen = self._fitting(fresh, 2 if in_detail else 1)
        return self.reply(
            "answer", self._joined(chosen), question, chosen, stories, why="the most important passage not yet told"
        )

    def latest(self, question: Question) -> Reply:
        """News for one who names nobody: of the channel's team if it has one."""
        terms = [
            *(f"@{team}" for team in question.teams or self._interests.teams()),
            *([] if question.teams else [EVERY_STORY]),
        ]
        for entry in (entry for term in terms for entry in self._scope.newest(term, 10)):
            if question.day is None or question.day in (entry.account.day, entry.day_published):
                text, told = self.summary(entry, question.side or next(iter(self._interests.teams()), ""))
                return self.reply("answer", text, question, told, why="the latest story")
        return self._nearest(question, ())

    def summary(self, entry: Entry, side: str, room: int = MAX_CHARS) -> tuple[str, list[Match]]:
        """A story in brief: a game's result and highlight, or else its lead."""
        account = entry.account
        games = [
            game
            for game in account.games
            if game.day == account.day and (side in game.teams or len(account.games) == 1)
        ]
        best = passages([entry], side if games and side == games[0].winner else "")[:1] if account.is_play else []
        if not games:
            told = best or [lead(entry)]
            return self._wording.fact(told[0], room), told
        text = self._wording.result(games[0], side)
        told = best or [Match(entry, 0, (0,))]
        extra = self._wording.fact(told[0], dated=False)
        return (text + extra, told) if len(text + extra) <= room else (text, [Match(entry, 0, (0,))])

    def reply(
        self,
        kind: Kind,
        text: str,
        question: Question,
        told: Sequence[Match] = (),
        stories: Sequence[Entry] = (),
        *,
        why: str,
    ) -> Reply:
        cited = list({match.entry.key: match.entry for match in told}.values())
        people = [
            match.person
            for match in told[:1]
            if match.person and (question.names or question.gap == "who" or not question.teams)
        ]
        topics = [(p.team, p.role) for p in people if p.team and question.names] or [
            (team, "") for team in question.teams[:1] if team
        ]
        focus = Focus(
            question,
            tuple(dict.fromkeys(entry.key for entry in (*cited, *stories)))[:8],
            tuple(Name(person.surname, person.full_name, person.team) for person in people),
            (*self._told, *sorted({mark for match in told for mark in marks_of(match)} - {*self._told}))[-80:],
            tuple(topics or [(name.team, "") for name in question.names if name.team]),
        )
        events = tuple(dict.fromkeys(key for entry in cited for key in entry.account.events))
        return Reply(kind, text, tuple(map(source_of, cited)), events, why, focus)

    def _result(self, question: Question, within: Sequence[Entry]) -> Reply | None:
        teams = (
            question.teams or next((entry.account.teams for entry in within), ()) or tuple(self._interests.teams()[:1])
        )
        day = question.day or next((entry.account.day for entry in within), None)
        # どこに負けた？ takes a loss for granted, and 負けた？ does not.
        outcome = (
            next(iter(question.concepts & {"=win", "=lose", "=draw"}), "")
            if question.gap in ("which", "when") and len(teams) == 1
            else ""
        )
        result = find_result(self._scope, teams, day, outcome) if teams else None
        if result is None or (day is None and not outcome and self._is_superseded(result, question, teams[0])):
            return None
        if question.gap == "where":
            return self._ground(question, result)
        game, side = result.game, question.side or teams[0]
        wants_score = question.gap == "amount" or "=score" in question.concepts
        if (wants_score and not game.score) or (question.gap == "which" and len(game.teams) < 2):
            return None
        text, told = self._wording.result(game, side), [Match(result.entry, 0, (0,))]
        if not wants_score and len(result.entry.account.games) == 1:
            text, told = self.summary(result.entry, side) if game.day == result.entry.account.day else (text, told)
        return self.reply(
            "answer", text, replace(question, teams=teams, side=side), told, result.reports, why="game: its result"
        )

    def _called_off(self, question: Question) -> Reply | None:
        asked = Question(question.teams, needs=(Need("concept", ("=called_off",)),), day=question.day)
        newest = self._scope.newest(f"@{question.teams[0]}", 1)
        for match in self._search.answers(asked)[:1]:
            if question.day or match.entry.day_published >= newest[0].day_published:
                kind: Kind = "related" if question.gap == "amount" else "answer"
                return self.reply(kind, self._wording.fact(match), question, [match], why="game: called off")
        return None

    def _ground(self, question: Question, result: Result) -> Reply | None:
        for entry in result.reports:
            for game in (game for game in entry.account.games if game.ground):
                told = [Match(entry, 0, (0,))]
                return self.reply(
                    "answer", self._wording.ground(game), question, told, result.reports, why="game: its ground"
                )
        return None

    def _is_superseded(self, result: Result, question: Question, team: str) -> bool:
        """A later game may be reported without its result. And days after a game, どうなった means other news."""
        later = [
            e.account
            for e in self._scope.newest(f"@{team}", 8)
            if e.account.day > result.game.day and team in e.account.teams
        ]
        is_open = question.gap in ("how", "what", "") and not question.concepts
        return any(
            (account.is_play and not account.setting and not account.facts[0].is_planned and "=play" in account.terms)
            or "=called_off" in account.terms
            or (is_open and (account.day - result.game.day).days > 3)
            for account in later
        )

    def _is_news(self, question: Question, match: Match) -> bool:
        """With no game to tell, どうなった may still be answered by other news, but 勝った？ may not."""
        if question.gap in ("how", "what", "") and not question.concepts:
            return not match.entry.account.is_play or not question.day
        return question.gap in ("where", "which")

    def _latest_game(self, question: Question) -> Sequence[Entry]:
        """阪神の先発は？ means the latest game's, and must not be answered from an earlier one."""
        vocabulary = self._search.vocabulary
        is_routine = all(need.kind in ("concept", "verb", "soft") for need in question.needs) and question.gap != "when"
        is_play = any(vocabulary.is_a(term, "=play") for term in question.concepts)
        if (
            question.day
            or question.names
            or not (question.teams and is_routine and is_play)
            or "upcoming" in question.cues
        ):
            return ()
        result = find_result(self._scope, question.teams, None)
        entries = self._scope.newest(f"@{question.teams[0]}", 12)
        return [entry for entry in entries if entry.account.day >= result.game.day] if result else ()

    def _one_person(self, question: Question, matches: list[Match]) -> tuple[list[Match], list[Match]]:
        """The matches about the person meant, and the rivals if nothing tells which that is."""
        best = matches[0]
        if not question.names or question.gap == "who" or best.person is None:
            return matches, []
        people: dict[tuple[str, str], Match] = {}
        for match in matches:
            if match.person and match.entry.account.day == best.entry.account.day and (match.person.team or not people):
                is_close = best.coverage - match.coverage <= _TIE and _is_active(match) >= _is_active(best)
                if is_close and not any(_is_same(match, other) for other in people.values()):
                    people[match.person.team, match.person.full_name] = match
        rivals = sorted(people.values(), key=self._interest, reverse=True) or [best]
        if len(rivals) > 1 and self._interest(rivals[0]) <= 1.5 * self._interest(rivals[1]):
            return matches, rivals
        return [match for match in matches if _is_same(match, rivals[0])], []

    def _interest(self, match: Match) -> float:
        return self._interests.in_class(match.person.team, match.person.role) if match.person else 0.0

    def _ask_which(self, question: Question, rivals: Sequence[Match]) -> Reply:
        names = [self._wording.person(match.person) for match in rivals[:4] if match.person]
        text = f"{'と'.join(names)}の、{'どちら' if len(names) == 2 else 'どの選手'}のことでしょうか？"
        return Reply("none", text, why="several people bear the name", focus=Focus(question, asked_which=True))

    def _tell(self, question: Question, matches: Sequence[Match]) -> Reply:
        best = matches[0]
        same_day = [match for match in matches if match.entry.account.day == best.entry.account.day]
        stage = "exact" if best.is_exact else "words" if question.is_long and best.coverage < 0.9 else "partial"
        why = f"{stage}: {best.coverage:.0%} of the question is met, best of {len(matches)} facts"
        stories = [match.entry for match in same_day if {*match.entry.account.events} & {*best.entry.account.events}]
        if question.gap == "who" and (everyone := self._everyone(question, same_day)):
            text = self._joined(everyone)
            if len(text) > MAX_CHARS or len(everyone) > 2:
                text = self._wording.roll_call(everyone, self._search.vocabulary.word_for(min(question.concepts)))
            return self.reply("answer", text, question, everyone, stories, why=why)
        is_open = bool(question.names) and question.gap in ("", "how", "what") and best.entry.account.is_play
        others = [
            m
            for m in same_day
            if is_open
            and m.coverage >= best.coverage
            and _is_active(m)
            and not m.entry.account.facts[m.fact].is_headline
        ]
        chosen = self._fitting([best, *others], 2)
        in_full = question.is_long or question.gap in ("which", "what", "manner", "why", "where", "how", "when")
        return self.reply(
            "answer", self._joined(chosen, in_full=in_full and len(chosen) == 1), question, chosen, stories, why=why
        )

    def _everyone(self, question: Question, matches: Sequence[Match]) -> list[Match]:
        """誰がホームランを打った has as many answers as there were home runs; 誰が先発した has one."""
        vocabulary, best = self._search.vocabulary, matches[0]
        if (
            len(question.concepts) != 1
            or vocabulary.concepts[min(question.concepts)].gap
            or question.gap_stance != "did"
            or question.cues & {"first", "last"}
        ):
            return []
        people: dict[str, Match] = {}
        for match in matches:
            is_body = not match.entry.account.facts[match.fact].is_headline
            if match.person and match.entry is best.entry and match.coverage >= best.coverage - 0.01 and is_body:
                people.setdefault(match.person.full_name, match)
        found = sorted(people.values(), key=lambda match: match.fact)
        is_deed = vocabulary.is_a(min(question.concepts), "=play")
        return found if is_deed and len({match.fact for match in found}) > 1 else []

    def _fitting(self, matches: Sequence[Match], most: int) -> list[Match]:
        """The first match, and those after it that say something new and fit in one reply."""
        chosen = [matches[0]]
        for match in matches[1:8]:
            told = {mark for other in chosen for mark in marks_of(other)}
            is_new = not is_repeat(
                match, told if match.entry is not chosen[0].entry else {m for m in told if "=" not in m}
            )
            if len(chosen) < most and is_new and len(self._joined([*chosen, match])) <= MAX_CHARS - 20:
                chosen.append(match)
        return sorted(chosen, key=lambda match: (match.entry is not chosen[0].entry, match.fact))

    def _joined(self, matches: Sequence[Match], *, in_full: bool = False) -> str:
        sentences = [self._wording.fact(matches[0], in_full=in_full)]
        for match in matches[1:]:
            sentence = self._wording.fact(match, dated=False)
            sentences.append(
                sentence.removeprefix(f"{match.person.name}は").removeprefix("、")
                if _is_same(match, matches[0]) and match.person
                else sentence
            )
        return "".join(dict.fromkeys(sentences))

    def _nearest(self, question: Question, within: Sequence[Entry]) -> Reply:
        """Say that no report was found, never that the thing did not happen, and offer what is nearest (figure 5)."""
        day = f"{self._wording.day(question.day)}の" if question.day else ""
        name = (
            question.names[0].full_name
            if question.names
            else self._wording.team(question.teams[0])
            if question.teams
            else ""
        )
        sorry = f"{name}について、お尋ねの{day}記事は" if name else f"お尋ねの{day}記事は"
        room = MAX_CHARS - len(sorry) - 12
        for text, told in self._offers(question, within, room):
            return self.reply(
                "related",
                f"{sorry}見つかりませんが、{text}",
                question,
                told,
                within,
                why="no fact answers; the nearest is offered",
            )
        return self.reply(
            "none",
            f"すみません、{sorry}見つかりませんでした。",
            question,
            stories=within,
            why="no fact answers, and none is near",
        )

    def _offers(self, question: Question, within: Sequence[Entry], room: int):  # type: ignore[no-untyped-def]
        teams = (
            question.teams
            or tuple(name.team for name in question.names if name.team)[:1]
            or next((e.account.teams[:1] for e in within), ())
        )
        about = Question(
            question.teams,
            question.side,
            question.names,
            tuple(n for n in question.needs if n.kind == "name"),
            "how",
            day=question.day,
        )
        anyone = Question(
            teams,
            next(iter(teams), ""),
            (),
            tuple(n for n in question.needs if n.kind == "concept"),
            "who",
            "did",
            day=question.day,
        )
        relaxed = [about] if question.names or about.needs else []
        relaxed += [anyone] if question.names and teams and anyone.needs and (question.day or within) else []
        relaxed += [replace(about, day=None)] if question.day and (question.names or about.needs) else []
        for near in relaxed:
            for match in self._search.answers(near, within if near is anyone else ())[:1]:
                yield self._wording.fact(match, room), [match]
        for entry in [*within[:1], *(entry for team in teams[:1] for entry in self._scope.newest(f"@{team}", 1))]:
            yield self.summary(entry, next(iter(teams), ""), room)


def _is_same(one: Match, other: Match) -> bool:
    a, b = one.person, other.person
    return bool(
        a
        and b
        and (a.full_name in b.full_name or b.full_name in a.full_name)
        and (a.team == b.team or not a.team or not b.team)
    )


def _is_active(match: Match) -> bool:
    """Whether the person does something in the fact, and is not merely named in it."""
    account = match.entry.account
    return any(
        account.people[part.person] == match.person and (part.did or part.is_subject)
        for part in account.facts[match.fact].parts
    )
