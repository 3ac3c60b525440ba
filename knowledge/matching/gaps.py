"""What can fill a question's gap. A wh-question is answered only by a fact that has such a thing."""

import re

from knowledge.language.numbers import NUMBER, plain_number
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.nearness import HERE, PASSAGE, SENTENCE, nearest
from knowledge.matching.roles import is_about_play
from knowledge.questions.records import Question
from knowledge.reading.records import Account, Fact

_INNING = re.compile(f"(?<!第)({NUMBER})回")
_FILLERS = {
    "where": ("=place",),
    "when": ("?date",),
    "why": ("=reason", "=quote", "=injury", "=illness", "=scandal"),
    "rival": ("=matchup",),
    "quote": ("?quote",),
}
_REACH = {"rival": HERE, "quote": PASSAGE}  # How near the filler must be, where the same sentence is not near enough.


class Gap:
    """One question's gap in one story. `facts` are those that hold a filler. `Roles` sees to 誰."""

    def __init__(self, question: Question, account: Account, vocabulary: Vocabulary) -> None:
        self._question, self._account = question, account
        self._about_play = is_about_play(question, vocabulary)
        self._is_of_team = _wants_team_total(question, vocabulary)
        self.kind = kind_of_gap(question)
        self.facts = account.facts_with(self._terms())
        if "most" in question.cues:
            self.facts = _with_largest_number(account, [i for i in self.facts if account.facts[i].day])

    def filler(self, index: int, person: int | None) -> int | None:
        """The fact that fills the gap for this one, which is itself if nothing need be filled."""
        if self.kind == "amount":
            return self._number(index, person)
        if self.kind not in ("which", *_FILLERS):
            return index
        cover, source = nearest(self._account.facts, index, self.facts)
        if cover >= _REACH.get(self.kind, SENTENCE):
            return source
        if self.kind == "why":
            return self._cause(index)
        # The day of a play or of a lead is the article's own.
        is_own_day = self._about_play or self._account.facts[index].sentence <= 1
        return index if self.kind == "when" and "past" in self._question.cues and is_own_day else None

    def _number(self, index: int, person: int | None) -> int | None:
        if index in self.facts and not self._is_anothers(self._account.facts[index], person):
            return index
        # An inning or an age is often given once for the whole passage.
        cover, source = nearest(self._account.facts, index, (other for other in self.facts if other < index))
        return source if cover >= PASSAGE and (not self._about_play or "#inning" in self._question.counts) else None

    def _is_anothers(self, fact: Fact, person: int | None) -> bool:
        counts, own = self._question.counts, None if person is None else fact.part_of(person)
        if own is None:
            players = (part for part in fact.parts if part.is_subject or part.did)
            return self._is_of_team and any(not (part.did | part.underwent).isdisjoint(counts) for part in players)
        is_own = not (own.did | own.underwent).isdisjoint(counts)
        return not is_own and any(not part.did.isdisjoint(counts) for part in fact.parts)

    def _cause(self, index: int) -> int | None:
        """A report gives the news first and its cause next, and a game report is all causes."""
        account, point = self._account, self._question.point
        following = (
            other for other in self.facts if account.facts[other].sentence == account.facts[index].sentence + 1 > 1
        )
        is_the_news = point is not None and account.has(index, point.terms[0])
        return next(following if is_the_news else iter(()), index if account.is_play else None)

    def _terms(self) -> list[str]:
        question, terms = self._question, self._account.terms
        if self.kind == "amount":
            return list(question.counts) or [term for term in terms if term.startswith("?unit:")]
        if self.kind == "rival" and question.teams:
            return [term for term in terms if term[0] == "@" and term[1:] not in question.teams] or ["=matchup"]
        if self.kind != "which":
            return list(_FILLERS.get(self.kind, ()))
        asked = {*question.teams, *(need.terms[0] for need in question.needs if need.kind == "name")}
        names = [term for term in terms if term.startswith("?name:")]
        is_choice = len(asked) > 1  # 阪神と中日どっち
        return names if is_choice else [name for name in names if not any(word in name.lower() for word in asked)]


def kind_of_gap(question: Question) -> str:
    """The gap, or more narrowly `quote` for 何て言った and `rival` for どこに勝った."""
    if question.gap in ("what", "") and "=quote" in question.concepts:
        return "quote"
    has_outcome = not question.concepts.isdisjoint(("=win", "=lose")) and re.search("どこ[にと]", question.text)
    is_of_rival = has_outcome or not question.cues.isdisjoint(("versus", "other_side"))
    return "rival" if question.gap == "which" and is_of_rival and not question.names else question.gap


def _wants_team_total(question: Question, vocabulary: Vocabulary) -> bool:
    """阪神は何安打？ does, but not 阪神の先発は何失点？, and only a pitcher has a pitch count."""
    if not question.side or question.names:
        return False
    counted = [f"={term[1:]}" for term in question.counts if term[0] == "#"]
    concepts = (vocabulary.concepts.get(need.terms[0]) for need in question.needs)
    return (
        any(vocabulary.is_a(term, "=play") for term in counted)
        and all([vocabulary.role(term)] != vocabulary.roles[:1] for term in counted)
        and not any(concept and concept.gap == "who" for concept in concepts)
    )


def _with_largest_number(account: Account, facts: list[int]) -> list[int]:
    """何回までやった？ is answered by the last inning that the story names."""
    innings = {index: map(plain_number, _INNING.findall(account.facts[index].text)) for index in facts}
    last = {index: max(map(float, numbers), default=0) for index, numbers in innings.items()}
    return [index for index in facts if last[index] == max(last.values())]
