"""What one turn works with, and how its decision becomes a `Reply`."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.index import Entry, Scope
from knowledge.matching.match import Match
from knowledge.matching.passages import is_repeat, lead, marks_of, passages
from knowledge.matching.results import asks_result
from knowledge.matching.search import Search
from knowledge.questions.records import Name, Question
from knowledge.topics import ANY_PLAYER, Interests, Topic
from knowledge.weighing.weigher import Weigher
from workers.dialogue.reasons import Reason
from workers.dialogue.records import Focus, Kind, Reply, Source
from workers.dialogue.wording import MAX_CHARS, Wording

MAX_STORIES = 6  # That a thread keeps to.
_TWO_SENTENCES = 120  # A second sentence is added only within this length.


@dataclass(frozen=True)
class Draft:
    """A reply's text. `told` are the facts in it, and `stories` any others that a follow-up may draw on."""

    text: str
    told: Sequence[Match]
    why: Reason
    stories: Sequence[Entry] = ()
    kind: Kind = "answer"


@dataclass(frozen=True)
class Turn:
    """The news as one server sees it at one moment, with the channel's interests and the thread's focus."""

    search: Search
    wording: Wording
    interests: Interests
    weigher: Weigher
    focus: Focus

    @property
    def scope(self) -> Scope:
        return self.search.scope

    def reply(self, question: Question, draft: Draft) -> Reply:
        cited = {match.entry.key: match.entry for match in draft.told}
        marks = {mark for match in draft.told for mark in marks_of(match)}
        focus = Focus(
            question,
            stories=tuple(dict.fromkeys([*cited, *(entry.key for entry in draft.stories)]))[:MAX_STORIES],
            people=_people(question, draft),
            told=tuple(sorted(marks)),
            topics=topics_of(question, draft.told),
        )
        sources = tuple(Source(e.id, e.title, e.published, e.url, e.outlet) for e in cited.values())
        events = tuple(dict.fromkeys(key for entry in cited.values() for key in entry.account.events))
        return Reply(draft.kind, draft.text, sources, events, *draft.why, focus)

    def summary(self, entry: Entry, side: str, why: Reason, room: int = MAX_CHARS) -> Draft:
        """A story in brief: a game's result and its highlight, or else its lead."""
        account = entry.account
        games = [game for game in account.games if game.day == account.day]
        game = next((game for game in games if side in game.teams or len(games) == 1), None)
        is_one_game = account.is_play and len(account.games) <= 1
        highlight = next(iter(passages([entry], side) if is_one_game else ()), lead(entry))
        if game is None:
            return Draft(self.wording.facts([highlight], room), [highlight], why)
        result = self.wording.result(game, side)
        text = result + self.wording.facts([highlight], dated=False)
        if is_one_game and len(text) <= room and (game.score or not _has_outcome_in_headline(entry)):
            return Draft(text, [highlight], why)
        # A bare 勝ちました says too little.
        headline = "" if game.score else self.wording.facts([cite(entry)], room - len(result), dated=False)
        return Draft(result + headline, [cite(entry)], why)

    def with_second(self, matches: Sequence[Match]) -> list[Match]:
        """The first match, and one more if any says something new and the reply stays short."""
        first, told = matches[0], marks_of(matches[0])
        for match in matches[1:8]:
            pair = sorted([first, match], key=lambda other: (other.entry != first.entry, other.fact))
            is_new = not is_repeat(match, told, by_deeds=match.entry != first.entry)
            if is_new and len(self.wording.facts(pair)) <= _TWO_SENTENCES:
                return pair
        return [first]


def plain_reply(kind: Kind, text: str, why: Reason, focus: Focus | None = None) -> Reply:
    """A reply that cites nothing."""
    return Reply(kind, text, (), (), *why, focus)


def cite(entry: Entry) -> Match:
    """A story as a source, with nothing told of it but its headline."""
    return Match(entry, 0, (0,))


def topics_of(question: Question, told: Sequence[Match] = ()) -> tuple[Topic, ...]:
    """The class of the player asked about, whose team the news knows better than the roster, or else the team."""
    people = [match.person for match in told[:1] if match.person and match.person.team]
    if people and question.names and question.gap != "who":
        return ((people[0].team, people[0].role or ANY_PLAYER),)
    teams = [(team, "") for team in (question.side, *question.teams) if team]
    return tuple([*teams, *((name.team, ANY_PLAYER) for name in question.names if name.team)][:1])


def _has_outcome_in_headline(entry: Entry) -> bool:
    return any(entry.account.facts[index].sentence == 0 for index in entry.account.facts_with(["=outcome"]))


def _people(question: Question, draft: Draft) -> tuple[Name, ...]:
    """Whom a follow-up with no subject would mean. After 阪神どうだった？ it means the team."""
    is_about_person = bool(question.names) or question.gap == "who" or not question.teams
    people = [match.person for match in draft.told[:1] if match.person and is_about_person]
    if not people and question.firm_needs and not asks_result(question):
        people = [
            match.entry.account.people[part.person]
            for match in draft.told[:1]
            for part in match.entry.account.facts[match.fact].parts
            if part.is_subject
        ][:1]
    return tuple(Name(person.surname, person.full_name, person.team) for person in people)
