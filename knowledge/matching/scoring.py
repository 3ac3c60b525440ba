"""How well each fact of one story meets a question's needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from knowledge.index import Entry
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.gaps import Gap, is_named
from knowledge.matching.nearness import BEFORE, HERE, LEAD, PASSAGE, SENTENCE, holders_of, nearest
from knowledge.matching.ranking import matched_patterns, merit
from knowledge.questions.records import Need, Question
from knowledge.reading.records import Fact, Person

_INDIRECT = 0.85  # What is left of a need's cover when the fact only hints at it or rules it out.
_OUTCOMES = ("=win", "=lose", "=draw")
_NAME_WEIGHT = 1.0
_GIVEN_WEIGHT = 0.4  # Of the team and the kind of number asked for, which every candidate has.


@dataclass(slots=True)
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
    filler: int | None = None  # The fact that has what the question word asks for.
    is_who: bool = False  # Whether the person is what it asks for.

    @property
    def is_in_body(self) -> bool:
        return not self.entry.account.facts[self.fact].is_headline

    @property
    def is_active(self) -> bool:
        """Whether the person does something in the fact, and is not merely named in it."""
        account = self.entry.account
        parts = (part for part in account.facts[self.fact].parts if account.people[part.person] == self.person)
        return any(part.did or part.is_subject for part in parts)


class Scorer:
    """Scores the facts of one story for one question. A play must be the deed of the person asked about."""

    def __init__(self, question: Question, weights: Mapping[Need, float], entry: Entry, vocabulary: Vocabulary) -> None:
        self._question, self._weights, self._entry, self._vocabulary = question, weights, entry, vocabulary
        self._account = account = entry.account
        plays = [need for need in question.needs if vocabulary.is_a(need.terms[0], "=play")]
        self._plays = [need for need in plays if need.kind == "concept"]
        self._outcomes = [need for need in question.needs if need.terms[0] in _OUTCOMES]
        self._about_play = bool(plays or (question.names and question.gap_stance == "underwent"))
        self._accepted = {need: self._accepted_terms(need) for need in question.needs}
        self._holders = {need: holders_of(need, self._accepted[need], account) for need in question.needs}
        self._gap = Gap(question, account, vocabulary, about_play=self._about_play)
        self._given = _GIVEN_WEIGHT * (bool(question.teams) + bool(question.counts))
        self._total = sum(weights.values()) + _NAME_WEIGHT * len(question.names) + self._given

    @property
    def has_everything(self) -> bool:
        """Whether the story is about what is asked, whether or not it has the answer."""
        return bool(self._people()) and all(
            self._holders[need]
            for need in self._question.firm_needs
            if need.terms != ("=score",) and need.kind != "number"
        )

    def matches(self) -> Iterator[Match]:
        people = self._people()
        for index in self._candidates() if people else ():
            for person in people:
                yield from self._matches_at(index, person)

    def _people(self) -> list[int | None]:
        """Those whom the first name may mean. None stands for no name, or one that was not read as a person's."""
        question, account = self._question, self._account
        if not question.names:
            return [None]
        name = question.names[0]
        if named := [index for index, person in enumerate(account.people) if is_named(person, name)]:
            return list(named)
        is_mere_word = name.surname in account.terms and all(
            person.surname != name.surname for person in account.people
        )
        return [None] if (is_mere_word and name.full_name == name.surname) else []

    def _candidates(self) -> list[int]:
        question, facts = self._question, self._account.facts
        indices = {index for holders in self._holders.values() for index in holders}
        indices.update(self._account.facts_with(name.surname for name in question.names))
        if question.gap == "who":
            sentences = {facts[index].sentence + after for index in indices for after in (0, 1)}
            indices.update(index for index, fact in enumerate(facts) if fact.parts and fact.sentence in sentences)
        indices.update(
            self._gap.facts if question.gap in ("amount", "when") or self._gap.wants_rival or not indices else ()
        )
        indices.update(() if question.firm_needs else range(min(3, len(facts))))
        return [
            index
            for index in sorted(indices) or range(min(3, len(facts)))
            if self._is_timely(facts[index]) and self._has_teams(index)
        ]

    def _has_teams(self, index: int) -> bool:
        """A team that the story is not about must be named in the sentence itself."""
        account = self._account
        others = (team for team in self._question.teams if team not in account.teams)
        return all(nearest(account.facts, index, account.terms.get(f"@{team}", ()))[0] >= SENTENCE for team in others)

    def _is_timely(self, fact: Fact) -> bool:
        """News that is no game report belongs to the day of its publication too."""
        question, account = self._question, self._account
        if question.day and fact.day != account.day and fact.is_planned and "past" in question.cues:
            return False
        if question.day is None or fact.day == question.day:
            return fact.is_planned or "upcoming" not in question.cues
        is_own_day = fact.day == account.day and not account.is_play and not self._about_play
        return is_own_day and question.day == self._entry.day_published

    def _matches_at(self, index: int, named: int | None) -> Iterator[Match]:
        question, fact = self._question, self._account.facts[index]
        if question.gap != "who":
            if (named is not None or self._is_on_the_side(fact)) and (
                match := self._scored(index, named, named, named)
            ):
                yield match
            return
        stance = question.names[0].stance if question.names else "underwent"
        stance = "did" if question.names and question.gap_stance == "underwent" else stance
        for part in fact.parts:
            doer = {"did": named, "underwent": part.person}.get(stance)
            if self._gap.can_be_who(part, fact) and (match := self._scored(index, named, doer, part.person)):
                yield match

    def _scored(self, index: int, named: int | None, doer: int | None, about: int | None) -> Match | None:
        """`named` is the person asked about, `doer` must have a part in the plays, and `about` is the answer's."""
        question, account = self._question, self._account
        name_cover, filler = self._name_cover(index, named, about), self._gap.filler(index, named)
        if name_cover is None or filler is None:
            return None
        covers = {need: self._cover(need, index, doer) for need in question.needs}
        is_duel = named is not None and named == doer and question.gap == "who"
        if not self._is_to_the_point(covers, is_duel=is_duel):
            return None
        others = sum(nearest(account.facts, index, account.terms.get(n.surname, ()))[0] for n in question.names[1:])
        met = sum(self._weights[need] * cover for need, (cover, _) in covers.items())
        coverage = (met + self._given + _NAME_WEIGHT * (name_cover + others)) / self._total if self._total else 1.0
        quoted = {source for need, (cover, source) in covers.items() if self._is_quoted(need, cover)}
        return Match(
            self._entry,
            index,
            tuple(sorted({index, filler, *quoted})),
            None if about is None else account.people[about],
            coverage,
            coverage + merit(question, account, index, about, about_play=self._about_play),
            tuple(need for need, (cover, _) in covers.items() if not cover),
            coverage >= PASSAGE and 0 in matched_patterns(question, account, index),
            filler,
            question.gap == "who",
        )

    def _is_to_the_point(self, covers: Mapping[Need, tuple[float, int]], *, is_duel: bool) -> bool:
        """The setting may be told anywhere in the story, but the deed asked about must be told in this sentence.

        In a duel, the rival is often named a sentence away from the deed.
        """
        question, near = self._question, SENTENCE * _INDIRECT
        least = dict.fromkeys(self._plays, 0.01 if is_duel else near)
        if question.gap in ("", "which") and not self._gap.wants_rival:
            least |= dict.fromkeys(self._outcomes, PASSAGE * _INDIRECT)
        if self._outcomes or "=score" in question.concepts:
            least |= {need: LEAD - 0.01 for need in question.needs if need.kind == "name"}
        point = question.point
        if point and covers[point][0] and not is_duel and not self._gap.wants_rival and not question.counts:
            least.setdefault(point, near)
        is_adrift = question.gap == "who" and not is_duel and max((c for c, _ in covers.values()), default=1) < near
        return not is_adrift and all(covers[need][0] >= cover for need, cover in least.items())

    def _is_quoted(self, need: Need, cover: float) -> bool:
        is_setting = cover == BEFORE and need.kind in ("name", "number") and not self._about_play
        return is_setting or (cover >= SENTENCE * _INDIRECT and cover != BEFORE)

    def _name_cover(self, index: int, named: int | None, about: int | None) -> float | None:
        """How near the person asked about is to the fact, or None if the fact is plainly about someone else."""
        question, facts = self._question, self._account.facts
        if not question.names:
            return 0.0
        name, fact = question.names[0], facts[index]
        if named is not None and (part := fact.part_of(named)):
            is_wrong_way = (
                self._about_play and question.gap == "who" and name.stance == "underwent" and not part.underwent
            )
            return None if is_wrong_way else HERE
        mentions = self._account.terms.get(name.surname, ())
        near, source = nearest(
            facts, index, (other for other in mentions if named is None or facts[other].part_of(named))
        )
        if near == HERE:
            return near
        if question.gap == "who":
            have_met = about is not None and facts[source].part_of(about) is not None
            least = PASSAGE if name.stance == "underwent" and not have_met else BEFORE - 0.1
            return near if not self._about_play or near >= least else None
        is_of_play = self._about_play or (self._account.is_play and self._account.has(index, "=play"))
        return None if is_of_play or any(part.is_subject for part in fact.parts) else near

    def _cover(self, need: Need, index: int, doer: int | None) -> tuple[float, int]:
        account, holders = self._account, self._holders[need]
        if doer is not None and need in self._plays:
            holders = [other for other in holders if self._has_part(account.facts[other], doer, need)]
        cover, source = nearest(account.facts, index, holders)
        if need.kind == "number" and cover < SENTENCE and self._plays and account.has(index, need.terms[-1]):
            return SENTENCE, index  # The same number with another unit: 4連発 is 4者連続.
        if need.kind == "number" and 0 < cover < SENTENCE and self._is_overruled(need, source, index):
            return 0.0, index
        if self._gap.wants_rival and need.kind == "name" and cover < HERE:
            return 0.0, index
        is_indirect = need.kind == "concept" and not account.has(source, need.terms[0])
        return cover * _INDIRECT if is_indirect else cover, source

    def _is_overruled(self, need: Need, source: int, index: int) -> bool:
        """第1試合 no longer holds once the report has gone on to 第2試合."""
        number, unit = need.terms[-1], need.terms[0].removeprefix(need.terms[-1])
        others = self._account.facts_with(f"{n}{unit}" for n in range(1, 13) if str(n) != number) if unit else ()
        return any(source < other <= index for other in others)

    def _has_part(self, fact: Fact, person: int, need: Need) -> bool:
        """A pitcher's 3安打 answers 何安打？ of him, but not 打った？."""
        question, part, terms = self._question, fact.part_of(person), self._accepted[need]
        if part is None or (question.gap == "amount" and len(fact.parts) == 1):
            return part is not None
        is_filler = question.gap == "who" and (not question.names or question.names[0].stance != "did")
        stance = question.gap_stance if is_filler else question.names[0].stance
        own_role = self._account.people[person].role
        is_own_kind = self._vocabulary.role(need.terms[0]) in ("", own_role) or not own_role
        may_undergo = stance == "underwent" or (
            not is_filler and (is_own_kind or not stance or question.gap == "amount")
        )
        return not part.did.isdisjoint(terms) or (may_undergo and not part.underwent.isdisjoint(terms))

    def _is_on_the_side(self, fact: Fact) -> bool:
        question = self._question
        is_of_both = "suffers" in question.cues or "#extra_innings" in question.counts
        is_sided = question.side and len(self._account.teams) == 2 and (self._about_play or question.counts)
        return is_of_both or not is_sided or fact.team == question.side

    def _is_nobodys(self, term: str) -> bool:
        facts = [self._account.facts[index] for index in self._account.terms.get(term, ())]
        return bool(facts) and not any(term in part.did for fact in facts for part in fact.parts)

    def _accepted_terms(self, need: Need) -> tuple[str, ...]:
        """A win is told by the other side's loss too, and yes or no is settled by what rules the thing out."""
        term, question = need.terms[0], self._question
        if term[0] != "=":
            return (term,)
        if term in _OUTCOMES:
            return (term, "=outcome", "=title", "=advance")
        if question.gap == "who" and self._vocabulary.is_a(term, "=decisive") and self._is_nobodys(term):
            return (term, "=decisive")  # A walk-off win, and someone who ended the game.
        is_yes_or_no = not question.gap and question.names
        return (term, f"~{term[1:]}", *((f"!{term[1:]}", *self._vocabulary.deniers(term)) if is_yes_or_no else ()))
