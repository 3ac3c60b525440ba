"""How well each fact of one story answers a question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from knowledge.index import Entry
from knowledge.language.vocabulary import Vocabulary
from knowledge.questions.records import Name, Need, Question
from knowledge.reading.cast import is_same_name
from knowledge.reading.records import Fact, Part, Person

# How much of a need is met by a term that stands in the fact itself, or ever farther from it.
HERE, PASSAGE, SENTENCE, BEFORE, LEAD, ELSEWHERE = 1.0, 0.92, 0.8, 0.65, 0.6, 0.45
_HINT = 0.85
_NAME_WEIGHT = 1.0


@dataclass(frozen=True)
class Match:
    """A fact that may answer. `facts` are all that the reply must quote, and `person` is whom it is about.

    `coverage` is the weighted share of the question's needs that are met, and `score` adds what ranks equals.
    `missing` are the needs that the story does not meet at all.
    """

    entry: Entry
    fact: int
    facts: tuple[int, ...]
    person: Person | None = None
    coverage: float = 1.0
    score: float = 1.0
    missing: tuple[Need, ...] = ()
    is_exact: bool = False


def is_named(person: Person, name: Name) -> bool:
    """A fuller name than the article's own tells nothing against it, unless the teams differ."""
    if person.surname != name.surname or not is_same_name(person.full_name, name.full_name):
        return False
    is_certain = person.full_name == name.full_name != name.surname
    return is_certain or not name.team or person.team in ("", name.team)


class Scorer:
    """Scores the facts of one story for one question."""

    def __init__(self, question: Question, weights: Mapping[Need, float], entry: Entry, vocabulary: Vocabulary) -> None:
        self._question, self._weights, self._entry, self._vocabulary = question, weights, entry, vocabulary
        self._account = entry.account
        self._facts, self._terms = self._account.facts, self._account.terms
        self._plays = {need for need in question.needs if need.kind == "concept" and self._is_play(need)}
        self._accepted = {need: self._accepted_terms(need) for need in question.needs}
        self._holders = {need: self._facts_with(terms) for need, terms in self._accepted.items()}
        self._fillers = self._facts_with(self._filler_terms())
        self._total = sum(weights.values()) + _NAME_WEIGHT * len(question.names)

    def matches(self) -> Iterator[Match]:
        question = self._question
        named = [self._named(name) for name in question.names]
        if not all(named) and len(question.needs) < 4:
            return
        for index in self._candidates(named):
            for person in named[0] if named and named[0] else [None]:
                yield from self._match(index, person)

    def _named(self, name: Name) -> list[int]:
        return [index for index, person in enumerate(self._account.people) if is_named(person, name)]

    def _candidates(self, named: Sequence[Sequence[int]]) -> list[int]:
        question = self._question
        indices = {index for holders in self._holders.values() for index in holders}
        indices.update(self._facts_with([name.surname for name in question.names]))
        if question.gap == "amount" or not indices:
            indices.update(self._fillers if question.gap == "amount" else range(min(3, len(self._facts))))
        return [index for index in sorted(indices) if self._is_on_the_day(self._facts[index])]

    def _is_on_the_day(self, fact: Fact) -> bool:
        """News that is no game report belongs to the day of its publication too."""
        day, account = self._question.day, self._account
        if day is None or fact.day == day:
            return True
        is_own_day = fact.day == account.day and not account.is_play
        return is_own_day and day == self._entry.day_published

    def _match(self, index: int, person: int | None) -> Iterator[Match]:
        question, fact = self._question, self._facts[index]
        if question.gap != "who":
            if (person is not None or self._is_on_the_side(fact)) and (match := self._scored(index, person, person)):
                yield match
            return
        for part in fact.parts:
            if part.person != person and self._can_fill(part, fact):
                is_own_deed = person is not None and self._plays and question.names[0].stance != "underwent"
                match = self._scored(index, person if is_own_deed else part.person, person, filler=part.person)
                yield from [match] if match else []

    def _scored(self, index: int, holder: int | None, named: int | None, filler: int | None = None) -> Match | None:
        """`holder` must have a part in the plays asked about; `named` is the person asked about."""
        question, fact = self._question, self._facts[index]
        quoted = {index}
        name_cover = self._name_cover(index, named)
        if name_cover is None or not self._is_filled(index, holder, quoted):
            return None
        covers = {need: self._cover(need, index, holder, quoted) for need in question.needs}
        if self._plays and not self._is_anchored(covers, index, named):
            return None
        others = sum(self._nearness(index, self._terms.get(name.surname, ()))[0] for name in question.names[1:])
        met = sum(self._weights[need] * cover for need, cover in covers.items()) + _NAME_WEIGHT * (name_cover + others)
        coverage = met / self._total if self._total else 1.0
        patterns = [term for term in question.patterns if index in self._terms.get(term, ())]
        about = filler if filler is not None else named
        return Match(
            self._entry,
            index,
            tuple(sorted(quoted)),
            None if about is None else self._account.people[about],
            coverage,
            coverage + self._merit(index, fact, about, patterns),
            tuple(need for need, cover in covers.items() if not cover),
            is_exact=bool(patterns) and len(patterns) == len(question.patterns) and coverage >= PASSAGE,
        )

    def _is_anchored(self, covers: Mapping[Need, float], index: int, named: int | None) -> bool:
        """A play must be told in the sentence itself, unless the sentence has the number or the rival asked for."""
        least = min(covers[need] for need in self._plays)
        return least >= SENTENCE * _HINT or (
            least > 0 and named is not None and bool(self._question.gap in ("who", "amount"))
        )

    def _name_cover(self, index: int, named: int | None) -> float | None:
        """How near the person asked about is to the fact, or None if the fact is plainly about someone else."""
        question, fact = self._question, self._facts[index]
        if named is None:
            return 0.0
        if part := _part_of(fact, named):
            is_wrong_way = question.names[0].stance == "underwent" and question.gap == "who" and not part.underwent
            return None if is_wrong_way else HERE
        has_other_subject = any(part.is_subject for part in fact.parts)
        if question.gap != "who" and (has_other_subject or (self._plays and fact.parts)) and len(question.needs) < 4:
            return None
        near = self._nearness(index, [i for i, other in enumerate(self._facts) if _part_of(other, named)])[0]
        return None if self._plays and near < BEFORE and len(question.needs) < 4 else near

    def _cover(self, need: Need, index: int, holder: int | None, quoted: set[int]) -> float:
        holders = self._holders[need]
        if need in self._plays and holder is not None:
            holders = [other for other in holders if self._has_part(other, holder, need)]
        if (
            need.kind == "number"
            and len(need.terms) > 1
            and self._plays
            and index in self._terms.get(need.terms[1], ())
        ):
            return max(SENTENCE, self._nearness(index, holders)[0])
        cover, source = self._nearness(index, holders)
        if cover >= SENTENCE or (cover == BEFORE and need.kind in ("name", "number") and not self._plays):
            quoted.add(source)
        is_hint = cover and need.kind == "concept" and not any(source in self._terms.get(t, ()) for t in need.terms)
        return cover * _HINT if is_hint else cover

    def _has_part(self, index: int, person: int, need: Need) -> bool:
        question = self._question
        part = _part_of(self._facts[index], person)
        if part is None:
            return False
        own_role = self._account.people[person].role
        is_others_play = own_role and self._vocabulary.role(need.terms[0]) not in ("", own_role)
        is_filler = question.gap == "who" and (not question.names or question.names[0].stance == "underwent")
        stance = question.gap_stance if is_filler else question.names[0].stance if question.names else ""
        may_undergo = stance == "underwent" or (
            not is_filler and (stance == "" or not is_others_play or question.gap == "amount")
        )
        terms = self._accepted[need]
        return not part.did.isdisjoint(terms) or (may_undergo and not part.underwent.isdisjoint(terms))

    def _nearness(self, index: int, holders: Iterable[int]) -> tuple[float, int]:
        """The cover that the nearest of some facts gives this one, and which that is."""
        fact, best = self._facts[index], (0.0, index)
        for other_index in holders:
            other = self._facts[other_index]
            if other_index == index:
                return HERE, index
            if other.sentence == fact.sentence:
                cover = PASSAGE if other.passage == fact.passage else SENTENCE
            elif other.sentence == fact.sentence - 1 and other.sentence:
                cover = BEFORE
            else:
                cover = LEAD if other.sentence <= 1 else ELSEWHERE
            if cover > best[0] or (cover == best[0] and other_index < index):
                best = (cover, other_index)
        return best

    def _is_filled(self, index: int, holder: int | None, quoted: set[int]) -> bool:
        """Whether the fact or its sentence has what the question word asks for."""
        question, fact = self._question, self._facts[index]
        if question.gap not in ("amount", "which", "where", "when", "why"):
            return True
        if question.gap == "amount" and index not in self._fillers:
            return False
        fillers = self._fillers
        if question.gap == "amount" and holder is not None and fact.parts and (part := _part_of(fact, holder)):
            others = [other for other in fact.parts if other is not part]
            is_own = not (part.did | part.underwent).isdisjoint(question.counts)
            return is_own or not any(not other.did.isdisjoint(question.counts) for other in others)
        cover, source = self._nearness(index, fillers)
        if cover >= SENTENCE:
            quoted.add(source)
            return True
        return (question.gap in ("when", "why") and self._account.is_play) or (
            question.gap == "when" and fact.sentence <= 1
        )

    def _filler_terms(self) -> list[str]:
        question = self._question
        if question.gap == "amount":
            is_any = not question.counts
            return [term for term in self._terms if term.startswith("?unit:")] if is_any else list(question.counts)
        if question.gap in ("which", "where"):
            asked = {*question.teams, *(need.terms[0] for need in question.needs if need.kind == "name")}
            names = [t for t in self._terms if t.startswith("?name:") and not any(word in t.lower() for word in asked)]
            return names if question.gap == "which" else ["=place"]
        return {"when": ["?date"], "why": ["=reason", "=quote"]}.get(question.gap, [])

    def _can_fill(self, part: Part, fact: Fact) -> bool:
        """Whether this person could be the 誰 of the question: on the right side, in the right role."""
        question, person = self._question, self._account.people[part.person]
        if any(is_named(person, name) for name in question.names):
            return False
        if question.side and not question.names and self._account.is_play and self._plays:
            is_rival = question.gap_stance == "did" and "suffers" in question.cues
            if ((person.team or fact.team) == question.side) == is_rival:
                return False
        if question.gap_stance == "underwent" and self._plays:
            return bool(part.underwent)
        return not self._plays or bool(part.did)

    def _is_on_the_side(self, fact: Fact) -> bool:
        question = self._question
        is_sided = question.side and len(self._account.teams) == 2 and (self._plays or question.counts)
        return (
            not is_sided
            or fact.team == question.side
            or "suffers" in question.cues
            or "#extra_innings" in question.counts
        )

    def _merit(self, index: int, fact: Fact, about: int | None, patterns: Sequence[str]) -> float:
        """What ranks facts that meet the same needs: exact frames and words, importance, and how much they tell."""
        question = self._question
        part = None if about is None else _part_of(fact, about)
        literal = [term for need in question.needs for term in need.literal]
        merit = sum(0.08 / (1 + question.patterns.index(term)) for term in patterns) + 0.03 * min(fact.importance, 1.0)
        merit += 0.08 * sum(index in self._terms.get(term, ()) for term in literal) / max(1, len(literal))
        is_open = question.gap in ("", "how", "what", "manner")
        if part:
            merit += 0.05 * part.is_subject + (0.04 if is_open else 0.005) * self._richness(fact, part)
            if question.gap == "who":
                labels = [need for need in question.needs if need not in self._plays and need.kind == "concept"]
                merit += 0.1 * any(not part.did.isdisjoint(need.terms) for need in labels)
                merit += 0.1 * (question.gap_stance == "underwent" and bool(part.underwent))
        if is_open and not self._plays:
            merit += 0.12 * (index in self._terms.get("=news", ())) + 0.1 * (
                not part and index in self._terms.get("=outcome", ())
            )
        if (
            "=outcome" in question.concepts
            or not question.concepts.isdisjoint(("=win", "=lose"))
            or (is_open and not part)
        ):
            merit += 0.1 * (index in self._terms.get("=score", ()))
        merit += 0.04 * (fact.sentence == 1 and not self._account.is_play) - 0.1 * fact.is_headline
        merit -= 0.1 * (fact.day != self._account.day and question.day is None)
        return merit + (0.15 if "upcoming" in question.cues else -0.1) * fact.is_planned

    def _richness(self, fact: Fact, part: Part) -> int:
        """How many figures and plays of the person's the whole passage has, up to a point."""
        parts = [_part_of(other, part.person) for other in self._facts if other.passage == fact.passage]
        terms = {term for part in parts if part for term in part.did | part.underwent}
        return min(
            5,
            sum(term[0] == "#" and term not in ("#inning", "#order") for term in terms)
            + len(terms & {"=play", "=scoring", "=decisive"}),
        )

    def _is_play(self, need: Need) -> bool:
        return any(self._vocabulary.is_a(term, "=play") or self._vocabulary.role(term) for term in need.terms)

    def _accepted_terms(self, need: Need) -> tuple[str, ...]:
        """A win is told by the other side's loss too, and yes or no is settled by what rules the thing out."""
        if need.kind != "concept":
            return need.terms[:1] if need.kind == "number" else need.terms
        if need.terms[0] in ("=win", "=lose", "=draw"):
            return (*need.terms, "=outcome", "=title", "=advance")
        hints = [f"~{term[1:]}" for term in need.terms]
        is_yes_or_no = self._question.gap == "" and self._question.names
        return (
            *need.terms,
            *hints,
            *(t for term in need.terms if is_yes_or_no for t in self._vocabulary.deniers(term)),
        )

    def _facts_with(self, terms: Iterable[str]) -> list[int]:
        return sorted({index for term in terms for index in self._terms.get(term, ())})


def _part_of(fact: Fact, person: int) -> Part | None:
    for part in fact.parts:
        if part.person == person:
            return part
    return None
