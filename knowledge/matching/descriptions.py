"""The last stage, by words: a long question describes its story first, and ends with the detail that it wants."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from knowledge.index import Entry
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.gaps import Gap
from knowledge.matching.match import Match
from knowledge.matching.nearness import holders_of
from knowledge.matching.ranking import shared_letters
from knowledge.matching.roles import is_named
from knowledge.questions.records import Need, Question
from knowledge.reading.records import Person

_NAME_WEIGHT = 1.2
_STRICT_GAPS = ("who", "amount", "when")  # For the others, a filler only makes a sentence likelier.
_CONCEPT = 0.7  # A concept has many words, and so picks a sentence out less well than the asker's own.
_FROM_BEFORE = 0.35  # What a word in the sentence before counts for.


class Description:
    """Scores the sentences of one story. A match's `coverage` is the share of the question that the story has."""

    def __init__(self, question: Question, weights: Mapping[Need, float], entry: Entry, vocabulary: Vocabulary) -> None:
        self._question, self._entry, self._account = question, entry, entry.account
        self._gap = Gap(question, self._account, vocabulary)
        names = [Need("name", (name.surname,), (name.surname,)) for name in question.names]
        names += [Need("name", (f"@{team}",)) for team in question.teams]
        self._weights = dict.fromkeys(names, _NAME_WEIGHT) | {
            need: weight * (_CONCEPT if need.kind == "concept" else 1) for need, weight in weights.items()
        }
        self._holders = {
            need: holders_of(need, need.terms[:1], self._account)
            or self._account.facts_with((*need.terms, *need.literal))
            for need in self._weights
        }
        self._missing = tuple(
            need for need, holders in self._holders.items() if not holders and not self._is_year(need)
        )
        self._coverage = 1 - sum(self._weights[need] for need in self._missing) / sum(self._weights.values())

    def matches(self) -> Iterator[Match]:
        facts, tells = self._account.facts, self._tells()
        body = [index for index, fact in enumerate(facts) if not fact.is_headline]
        for sentence, run in groupby(body or range(len(facts)), key=lambda index: facts[index].sentence):
            shared = sum(share * max(sentence in at, _FROM_BEFORE * (sentence - 1 in at - {0})) for share, at in tells)
            if shared and (match := self._match(list(run), shared)):
                yield match

    def _match(self, clauses: list[int], shared: float) -> Match | None:
        question, (filler, person) = self._question, self._filler(clauses)
        if filler is None and question.gap in _STRICT_GAPS:
            return None
        best = max(clauses, key=lambda index: (self._worth(index), index == filler))
        letters = shared_letters(question, "".join(self._account.facts[index].text for index in clauses))
        score = (
            1.5 * self._coverage
            + shared
            + 0.4 * letters
            + (0.3 if question.gap == "why" else 0.15) * (filler is not None)
        )
        quoted = tuple(sorted({best, best if filler is None else filler}))
        return Match(
            self._entry,
            best,
            quoted,
            person,
            self._coverage,
            score,
            self._missing,
            filler=filler,
            words=question.words,
            is_who=bool(person),
        )

    def _tells(self) -> list[tuple[float, set[int]]]:
        """Each need's share in telling the sentences apart, and those that have it.

        It is larger for a need that few sentences have, and for one near the question's end.
        """
        needs, facts, tells = self._question.needs, self._account.facts, []
        for need, holders in self._holders.items():
            sentences = {facts[index].sentence for index in holders}
            lateness = (needs.index(need) + 1) / len(needs) if need in needs else 0.0
            rarity = 1 / (1 + 0.3 * max(0, len(sentences - {0}) - 1))
            tells.append((self._weights[need] * rarity * (0.5 + 1.5 * lateness**2), sentences))
        total = sum(weight for weight, sentences in tells if sentences) or 1.0
        return [(weight / total, sentences) for weight, sentences in tells]

    def _worth(self, index: int) -> float:
        return sum(self._weights[need] for need in self._question.needs[-4:] if index in self._holders[need])

    def _filler(self, indices: list[int]) -> tuple[int | None, Person | None]:
        """The clause of a sentence that could fill the gap, and for 誰 the person."""
        account, question = self._account, self._question
        ranked = sorted(indices, key=self._worth, reverse=True)
        if question.gap != "who":
            is_lead_day = question.gap == "when" and account.facts[indices[0]].sentence == 1 and "past" in question.cues
            return next((index for index in ranked if index in self._gap.facts or is_lead_day), None), None
        for index in ranked:
            people = (account.people[part.person] for part in account.facts[index].parts)
            for person in (p for p in people if not any(is_named(p, name) for name in question.names)):
                return index, person
        asked = {f"?person:{name.surname}" for name in question.names}
        in_passing = account.facts_with(
            term for term in account.terms if term.startswith("?person:") and term not in asked
        )
        return next((index for index in ranked if index in in_passing), None), None

    def _is_year(self, need: Need) -> bool:
        """An article seldom names its own year."""
        return need.terms == (str(self._account.day.year),)
