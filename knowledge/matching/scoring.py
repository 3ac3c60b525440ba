"""How well each fact of one story meets a question's needs."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from knowledge.index import Entry
from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.gaps import Gap
from knowledge.matching.match import Match
from knowledge.matching.nearness import BEFORE, HERE, LEAD, PASSAGE, SENTENCE, holders_of, nearest
from knowledge.matching.ranking import matched_patterns, merit
from knowledge.matching.roles import Roles, is_about_play
from knowledge.questions.records import OUTCOMES, Need, Question
from knowledge.reading.records import Fact

_INDIRECT = 0.85  # What is left of a need's cover when the fact only hints at it or rules it out.
_NEAR = SENTENCE * _INDIRECT
_GIVEN_WEIGHT = 0.4  # Of the team and the kind of number asked for, which every candidate has. A name weighs 1.
_OPENING_FACTS = 3


class _Cover(NamedTuple):
    """How much of a need is met for a fact, and by which fact."""

    share: float
    source: int


class Scorer:
    """Scores the facts of one story for one question. A play must be the deed of the person asked about."""

    def __init__(self, question: Question, weights: Mapping[Need, float], entry: Entry, vocabulary: Vocabulary) -> None:
        self._question, self._weights, self._entry, self._vocabulary = question, weights, entry, vocabulary
        self._account = account = entry.account
        self._roles, self._gap = Roles(question, account, vocabulary), Gap(question, account, vocabulary)
        self._about_play = is_about_play(question, vocabulary)
        self._plays = [n for n in question.needs if n.kind == "concept" and vocabulary.is_a(n.terms[0], "=play")]
        self._accepted = {need: self._accepted_terms(need.terms[0]) for need in question.needs}
        self._holders = {need: holders_of(need, self._accepted[need], account) for need in question.needs}

    @property
    def has_everything(self) -> bool:
        """Whether the story is about what is asked, whether or not it has the answer."""
        needs = (need for need in self._question.firm_needs if need.terms != ("=score",) and need.kind != "number")
        return bool(self._roles.meant) and all(self._holders[need] for need in needs)

    def matches(self) -> Iterator[Match]:
        for index in self._candidates() if self._roles.meant else ():
            for named in self._roles.meant:
                yield from filter(None, self._matches_at(index, named))

    def _candidates(self) -> list[int]:
        question, facts = self._question, self._account.facts
        indices = {index for holders in self._holders.values() for index in holders}
        indices.update(self._account.facts_with(name.surname for name in question.names))
        if question.gap == "who":
            sentences = {facts[index].sentence + after for index in indices for after in (0, 1)}
            indices.update(index for index, fact in enumerate(facts) if fact.parts and fact.sentence in sentences)
        if self._gap.kind in ("amount", "when", "rival") or not indices:
            indices.update(self._gap.facts)
        if not question.firm_needs or not indices:
            indices.update(range(min(_OPENING_FACTS, len(facts))))
        return [index for index in sorted(indices) if self._is_timely(facts[index]) and self._has_teams(index)]

    def _is_timely(self, fact: Fact) -> bool:
        """News that is no game report belongs to the day of its publication too."""
        question, account = self._question, self._account
        if question.day and fact.day != account.day and fact.is_planned and "past" in question.cues:
            return False
        if question.day in (None, fact.day):
            return fact.is_planned or "upcoming" not in question.cues
        is_plain_news = fact.day == account.day and not account.is_play and not self._about_play
        return is_plain_news and question.day == self._entry.day_published

    def _has_teams(self, index: int) -> bool:
        """A team that the story is not about must be named in the sentence itself."""
        account = self._account
        others = (team for team in self._question.teams if team not in account.teams)
        return all(nearest(account.facts, index, account.terms.get(f"@{team}", ()))[0] >= SENTENCE for team in others)

    def _matches_at(self, index: int, named: int | None) -> Iterator[Match | None]:
        fact = self._account.facts[index]
        if self._question.gap == "who":
            fillers = (part.person for part in fact.parts if self._roles.can_be_who(part, fact))
            yield from (self._match(index, named, self._roles.doer(named, filler), filler) for filler in fillers)
        elif named is not None or self._is_on_the_side(fact):
            yield self._match(index, named, named, named)

    def _is_on_the_side(self, fact: Fact) -> bool:
        question = self._question
        is_of_both = "suffers" in question.cues or "#extra_innings" in question.counts
        is_sided = question.side and len(self._account.teams) == 2 and (self._about_play or question.counts)
        return is_of_both or not is_sided or fact.team == question.side

    def _match(self, index: int, named: int | None, doer: int | None, about: int | None) -> Match | None:
        """`named` is the person asked about, `doer` must have a part in the plays, and `about` is the answer's."""
        question, account = self._question, self._account
        name_cover, filler = self._roles.name_cover(index, named, about), self._gap.filler(index, named)
        if name_cover is None or filler is None:
            return None
        covers = {need: self._cover(need, index, doer) for need in question.needs}
        if not self._is_to_the_point(covers, is_duel=question.gap == "who" and named is not None and named == doer):
            return None
        coverage = self._coverage(index, covers, name_cover)
        quoted = {cover.source for need, cover in covers.items() if self._is_quoted(need, cover.share)}
        return Match(
            self._entry,
            index,
            facts=tuple(sorted({index, filler, *quoted})),
            person=None if about is None else account.people[about],
            coverage=coverage,
            score=coverage + merit(question, account, index, about, about_play=self._about_play),
            missing=tuple(need for need, cover in covers.items() if not cover.share),
            is_exact=coverage >= PASSAGE and 0 in matched_patterns(question, account, index),
            filler=filler,
            words=question.words,
            is_who=question.gap == "who",
        )

    def _coverage(self, index: int, covers: Mapping[Need, _Cover], name_cover: float) -> float:
        question, account = self._question, self._account
        given = _GIVEN_WEIGHT * (bool(question.teams) + bool(question.counts))
        others = sum(nearest(account.facts, index, account.terms.get(n.surname, ()))[0] for n in question.names[1:])
        met = sum(self._weights[need] * cover.share for need, cover in covers.items()) + name_cover + others + given
        total = sum(self._weights.values()) + len(question.names) + given
        return met / total if total else 1.0

    def _is_to_the_point(self, covers: Mapping[Need, _Cover], *, is_duel: bool) -> bool:
        """The setting may be told anywhere in the story, but the deed asked about must be told in this sentence.

        In a duel, the rival is often named a sentence away from the deed.
        """
        question, wants_rival = self._question, self._gap.kind == "rival"
        least = dict.fromkeys(self._plays, 0.01 if is_duel else _NEAR)
        outcomes = [need for need in question.needs if need.terms[0] in OUTCOMES]
        if question.gap in ("", "which") and not wants_rival:
            least |= dict.fromkeys(outcomes, PASSAGE * _INDIRECT)
        if outcomes or "=score" in question.concepts:
            least |= {need: LEAD - 0.01 for need in question.needs if need.kind == "name"}
        if (point := question.point) and covers[point].share and not (is_duel or wants_rival or question.counts):
            least.setdefault(point, _NEAR)
        if question.gap == "who" and not is_duel and covers and max(covers.values()).share < _NEAR:
            return False
        return all(covers[need].share >= share for need, share in least.items())

    def _is_quoted(self, need: Need, share: float) -> bool:
        """The reply quotes all that its own sentence meets, and from the sentence before only a setting."""
        return need.kind in ("name", "number") and not self._about_play if share == BEFORE else share >= _NEAR

    def _cover(self, need: Need, index: int, doer: int | None) -> _Cover:
        account, holders = self._account, self._holders[need]
        if doer is not None and need in self._plays:
            terms, role = self._accepted[need], self._vocabulary.role(need.terms[0])
            holders = [other for other in holders if self._roles.has_part(account.facts[other], doer, terms, role)]
        share, source = nearest(account.facts, index, holders)
        if need.kind == "number" and share < SENTENCE:
            if self._plays and account.has(index, need.terms[-1]):
                return _Cover(SENTENCE, index)  # The same number with another unit: 4連発 is 4者連続.
            share *= not self._is_overruled(need, source, index)
        elif need.kind == "name" and self._gap.kind == "rival":
            share *= share == HERE
        elif need.kind == "concept" and not account.has(source, need.terms[0]):
            share *= _INDIRECT
        return _Cover(share, source)

    def _is_overruled(self, need: Need, source: int, index: int) -> bool:
        """第1試合 no longer holds once the report has gone on to 第2試合."""
        number, unit = need.terms[-1], need.terms[0].removeprefix(need.terms[-1])
        others = self._account.facts_with(f"{n}{unit}" for n in range(1, 13) if str(n) != number) if unit else ()
        return any(source < other <= index for other in others)

    def _accepted_terms(self, term: str) -> tuple[str, ...]:
        """A win is told by the other side's loss too, and yes or no is settled by what rules the thing out."""
        question = self._question
        if term[0] != "=":
            return (term,)
        if term in OUTCOMES:
            return (term, "=outcome", "=title", "=advance")
        if question.gap == "who" and self._vocabulary.is_a(term, "=decisive") and self._is_nobodys(term):
            return (term, "=decisive")  # A walk-off win, and someone who ended the game.
        denials = (f"!{term[1:]}", *self._vocabulary.deniers(term)) if question.names and not question.gap else ()
        return (term, f"~{term[1:]}", *denials)

    def _is_nobodys(self, term: str) -> bool:
        facts = [self._account.facts[index] for index in self._account.terms.get(term, ())]
        return bool(facts) and not any(term in part.did for fact in facts for part in fact.parts)
