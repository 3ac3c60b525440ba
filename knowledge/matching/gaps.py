"""What can fill a question's gap. A wh-question is answered only by a fact that has such a thing."""

import re

from knowledge.language.numbers import NUMBER, plain_number
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.nearness import HERE, PASSAGE, SENTENCE, nearest
from knowledge.questions.records import Name, Question
from knowledge.reading.records import Account, Fact, Part, Person, is_same_name

_INNING = re.compile(f"(?<!第)({NUMBER})回")
_FILLERS = {"where": ("=place",), "when": ("?date",), "why": ("=reason", "=quote", "=injury", "=illness", "=scandal")}


def is_named(person: Person, name: Name) -> bool:
    """A fuller name than the article's own tells nothing against it, unless the teams differ."""
    if person.surname != name.surname or not is_same_name(person.full_name, name.full_name):
        return False
    is_certain = person.full_name == name.full_name != name.surname
    return is_certain or not name.team or person.team in ("", name.team)


class Gap:
    """One question's gap in one story. `facts` are those that hold a filler."""

    def __init__(self, question: Question, account: Account, vocabulary: Vocabulary, *, about_play: bool) -> None:
        self._question, self._account, self._about_play = question, account, about_play
        self._roles = {
            vocabulary.role(need.terms[0]) for need in question.needs if _is_label(need.terms[0], vocabulary)
        }
        of_play = any(vocabulary.is_a(f"={term[1:]}", "=play") for term in question.counts)
        of_player = any(
            vocabulary.concepts[n.terms[0]].gap == "who" for n in question.needs if n.terms[0] in vocabulary.concepts
        )
        self._is_of_team = bool(question.side) and of_play and not of_player and not question.names
        self._wants_quote = question.gap in ("what", "") and "=quote" in question.concepts
        has_outcome = not question.concepts.isdisjoint(("=win", "=lose")) and re.search("どこ[にと]", question.text)
        self.wants_rival = (
            question.gap == "which"
            and bool(has_outcome or question.cues & {"versus", "other_side"})
            and not question.names
        )
        self.facts = account.facts_with(self._terms())
        if "most" in question.cues:
            self.facts = _with_largest_number(account, self.facts)

    def filler(self, index: int, person: int | None) -> int | None:
        """The fact that fills the gap for this one, which is itself if nothing need be filled."""
        question, account = self._question, self._account
        fact = account.facts[index]
        if question.gap == "amount":
            return (
                index
                if index in self.facts and not self._is_anothers_number(fact, person)
                else self._number_beside(index)
            )
        if question.gap not in ("which", *_FILLERS) and not self._wants_quote:
            return index
        cover, source = nearest(account.facts, index, self.facts)
        if cover >= (HERE if self.wants_rival else PASSAGE if self._wants_quote else SENTENCE):
            return source
        following = [other for other in self.facts if account.facts[other].sentence == fact.sentence + 1 > 1]
        if following and question.gap == "why" and question.point and account.has(index, question.point.terms[0]):
            return following[0]  # A report gives the news first, and its cause next.
        # The day of a play or of a lead is the article's own, and a game report is all reasons.
        is_implied = (
            question.gap == "when" and "past" in question.cues and (self._about_play or fact.sentence <= 1)
        ) or (question.gap == "why" and account.is_play)
        return index if is_implied else None

    def can_be_who(self, part: Part, fact: Fact) -> bool:
        """Whether this person could be the 誰 of the question: on the right side, and in the right role."""
        question, person = self._question, self._account.people[part.person]
        named = [other for other in self._account.people if any(is_named(other, name) for name in question.names)]
        if person in named or (self._roles and person.role and person.role not in self._roles):
            return False
        if not self._about_play:
            return not (question.side and self._roles and person.team not in ("", question.side))
        is_rival = question.gap_stance == "did" and "suffers" in question.cues
        if (
            question.side
            and not named
            and len(self._account.teams) == 2
            and ((person.team or fact.team) == question.side) == is_rival
        ):
            return False
        if "someone_else" in question.cues and named and person.team != named[0].team:
            return False
        is_duel = bool(named) and {question.names[0].stance, question.gap_stance} == {"did", "underwent"}
        if is_duel and person.team and person.team == named[0].team:
            return False
        return bool(
            part.underwent or (not part.did.isdisjoint(question.concepts) and not question.names)
            if question.gap_stance == "underwent"
            else part.did
        )

    def _number_beside(self, index: int) -> int | None:
        """An inning or an age is often given once for the whole passage."""
        cover, source = nearest(self._account.facts, index, (other for other in self.facts if other < index))
        return (
            source
            if (cover >= PASSAGE and not self._about_play) or (cover >= PASSAGE and "#inning" in self._question.counts)
            else None
        )

    def _is_anothers_number(self, fact: Fact, person: int | None) -> bool:
        counts, own = self._question.counts, None if person is None else fact.part_of(person)
        if own is None and self._is_of_team:
            return any(
                not (part.did | part.underwent).isdisjoint(counts) for part in fact.parts if part.is_subject or part.did
            )
        if own is None or not (own.did | own.underwent).isdisjoint(counts):
            return False
        return any(not part.did.isdisjoint(counts) for part in fact.parts)

    def _terms(self) -> list[str]:
        question, terms = self._question, self._account.terms
        if question.gap == "amount":
            return list(question.counts) or [term for term in terms if term.startswith("?unit:")]
        if self._wants_quote:
            return ["?quote"]
        if self.wants_rival:
            return ["=matchup"]
        if question.gap == "which":
            asked = {*question.teams, *(need.terms[0] for need in question.needs if need.kind == "name")}
            is_choice = len(asked) > 1
            names = [term for term in terms if term.startswith("?name:")]
            return names if is_choice else [name for name in names if not any(word in name.lower() for word in asked)]
        return list(_FILLERS.get(question.gap, ()))


def _with_largest_number(account: Account, facts: list[int]) -> list[int]:
    """何回までやった？ is answered by the last inning that the story names."""
    numbers = {
        index: max(map(float, map(plain_number, _INNING.findall(account.facts[index].text))), default=0)
        for index in facts
    }
    return [index for index in facts if numbers[index] == max(numbers.values())]


def _is_label(term: str, vocabulary: Vocabulary) -> bool:
    """ピッチャー names a class of player, and no deed."""
    return bool(vocabulary.role(term)) and not vocabulary.is_a(term, "=play")
