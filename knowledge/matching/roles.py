"""The people of a question among those of a story: who is meant, who did the deed, and who could be the 誰."""

from collections.abc import Collection

from knowledge.language.vocabulary import Vocabulary
from knowledge.matching.nearness import BEFORE, HERE, PASSAGE, nearest
from knowledge.questions.records import Name, Question
from knowledge.reading.records import Account, Fact, Part, Person, is_same_name


def is_named(person: Person, name: Name) -> bool:
    """A fuller name than the article's own tells nothing against it, unless the teams differ."""
    if person.surname != name.surname or not is_same_name(person.full_name, name.full_name):
        return False
    is_certain = person.full_name == name.full_name != name.surname
    return is_certain or not name.team or person.team in ("", name.team)


def is_about_play(question: Question, vocabulary: Vocabulary) -> bool:
    """誰から？ is, even with no verb."""
    has_play = any(vocabulary.is_a(need.terms[0], "=play") for need in question.needs)
    return has_play or (bool(question.names) and question.gap_stance == "underwent")


class Roles:
    """`meant` are those whom the first name may mean. None stands for no name, or one not read as a person's."""

    def __init__(self, question: Question, account: Account, vocabulary: Vocabulary) -> None:
        self._question, self._account, self._vocabulary = question, account, vocabulary
        self._about_play = is_about_play(question, vocabulary)
        self._named = [person for person in account.people if any(is_named(person, name) for name in question.names)]
        # ピッチャー names a class of player, and no deed.
        labels = (need.terms[0] for need in question.needs if not vocabulary.is_a(need.terms[0], "=play"))
        self._classes = {vocabulary.role(term) for term in labels} - {""}
        self.meant = self._meant(question.names[0]) if question.names else [None]

    def doer(self, named: int | None, filler: int) -> int | None:
        """Who must have a part in the plays of a 誰 question. After 佐藤の, it may be either."""
        question = self._question
        if not question.names or (question.names[0].stance == "underwent" and question.gap_stance != "underwent"):
            return filler
        return named if question.names[0].stance == "did" or question.gap_stance == "underwent" else None

    def name_cover(self, index: int, named: int | None, filler: int | None) -> float | None:
        """How near the person asked about is to a fact, or None if the fact is plainly about someone else."""
        question, facts = self._question, self._account.facts
        if not question.names:
            return 0.0
        name, is_who = question.names[0], question.gap == "who"
        if named is not None and (part := facts[index].part_of(named)):
            return None if self._about_play and is_who and name.stance == "underwent" and not part.underwent else HERE
        mentions = [i for i in self._account.terms.get(name.surname, ()) if named is None or facts[i].part_of(named)]
        near, source = nearest(facts, index, mentions)
        if is_who and self._about_play:
            have_met = filler is not None and facts[source].part_of(filler) is not None
            return near if near >= (PASSAGE if name.stance == "underwent" and not have_met else BEFORE - 0.1) else None
        return near if is_who or near == HERE or not self._is_of_another(index) else None

    def has_part(self, fact: Fact, person: int, terms: Collection[str], role: str) -> bool:
        """Whether a play of this role is the person's. A pitcher's 3安打 answers 何安打？ of him, but not 打った？."""
        question, part, own_role = self._question, fact.part_of(person), self._account.people[person].role
        if part is None:
            return False
        if len(fact.parts) == 1 and (question.gap == "amount" or (not question.gap and own_role == role != "")):
            return True
        if question.gap == "who" and (not question.names or question.names[0].stance != "did"):
            may_undergo = question.gap_stance == "underwent"
        else:
            is_own_kind = role in ("", own_role) or not own_role
            is_tally = question.gap == "amount" and not any(self._vocabulary.is_a(t, "=highlight") for t in terms)
            may_undergo = question.names[0].stance != "did" or is_own_kind or is_tally
        return not part.did.isdisjoint(terms) or (may_undergo and not part.underwent.isdisjoint(terms))

    def can_be_who(self, part: Part, fact: Fact) -> bool:
        """Whether this person could fill the gap: eligible, and the right way round."""
        question = self._question
        if not self.is_eligible(part, fact):
            return False
        if not self._about_play:
            return True
        if question.gap_stance == "underwent":
            return bool(part.underwent) or not (question.names or part.did.isdisjoint(question.concepts))
        return bool(part.did)

    def is_eligible(self, part: Part, fact: Fact) -> bool:
        """Whether this person is in the class and on the side that the 誰 must be."""
        question, person = self._question, self._account.people[part.person]
        if person in self._named or (self._classes and person.role and person.role not in self._classes):
            return False
        if self._about_play:
            return self._is_on_the_side(person, fact)
        return not (question.side and self._classes) or person.team in ("", question.side)

    def _is_on_the_side(self, person: Person, fact: Fact) -> bool:
        question = self._question
        if not self._named:
            is_rival = question.gap_stance == "did" and "suffers" in question.cues  # 阪神は誰に打たれた？
            is_own = (person.team or fact.team) == question.side
            return not question.side or len(self._account.teams) != 2 or is_own != is_rival
        is_teammate = person.team == self._named[0].team
        if "someone_else" in question.cues:
            return is_teammate
        is_duel = {question.names[0].stance, question.gap_stance} == {"did", "underwent"}
        return not (is_duel and person.team and is_teammate)

    def _is_of_another(self, index: int) -> bool:
        is_of_play = self._about_play or (self._account.is_play and self._account.has(index, "=play"))
        return is_of_play or any(part.is_subject for part in self._account.facts[index].parts)

    def _meant(self, name: Name) -> list[int | None]:
        people = self._account.people
        if named := [index for index, person in enumerate(people) if is_named(person, name)]:
            return list(named)
        is_mere_word = name.surname in self._account.terms and all(p.surname != name.surname for p in people)
        return [None] if is_mere_word and name.full_name == name.surname else []
