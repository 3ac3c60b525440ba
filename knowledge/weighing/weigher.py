"""From a question to the chance, for each of a few clauses, that it is the answer."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import lru_cache
from itertools import islice

from knowledge.index import EVERY_STORY, Entry, Scope
from knowledge.language.marks import Marker
from knowledge.language.thesaurus import Thesaurus
from knowledge.matching.match import Match
from knowledge.matching.results import asks_result
from knowledge.questions.records import Question
from knowledge.rereading.rereader import reread
from knowledge.stories import year_term
from knowledge.weighing.clues import Clue, ClueReader
from knowledge.weighing.evidence import gather
from knowledge.weighing.network import Network
from knowledge.weighing.pages import Page
from knowledge.weighing.records import Evidence, Situation
from knowledge.weighing.spread import Spread

Judge = Callable[[Evidence], Sequence[float]]

_OPEN_PAGES = 256
_FRESH = timedelta(4)
_LEADS = 4  # The rarest clues, by which stories are looked up.
_OF_EACH_SORT = 3
_WHOLE = 0.9  # Of a question's needs.
_FAINT = 0.2  # A routine question with no likelier clause asks what the report does not say.


class Weigher:
    def __init__(self, marker: Marker, judge: Judge | None = None) -> None:
        """A `judge` takes the network's place in training, and is shown even the questions that the rules settle."""
        self._vocabulary, self._judge, self._network = marker.vocabulary, judge, Network.load()
        self._clues = ClueReader(marker.vocabulary, Thesaurus(marker.pack))
        self._page = lru_cache(_OPEN_PAGES)(Page)

    def weigh(self, situation: Situation) -> list[Match]:
        """The shortlisted clauses with their chances, the likeliest first."""
        best = next((match for match in situation.matches if match.is_answer), None)
        if best and not self._judge and _is_settled(situation.question, best):
            best.chance = 1.0
            return [best]
        clues = self._clues.read(situation)
        pages = [self._page(entry) for entry in _stories(situation, clues) if entry.account.facts]
        evidence = gather(situation, clues, Spread(pages), self._vocabulary) if pages else None
        if evidence is None:
            return []
        chances = self._judge(evidence) if self._judge else self._chances(situation.question, evidence)
        for match, chance in zip(evidence.shortlist, chances, strict=True):
            match.chance = chance
        return sorted(evidence.shortlist, key=lambda match: -match.chance)

    def _chances(self, question: Question, evidence: Evidence) -> list[float]:
        chances = self._network.chances(evidence.of_clues, evidence.of_clauses)
        best = evidence.shortlist[chances.index(max(chances))]
        is_clear = best.is_answer or max(chances) < _FAINT
        return chances if is_clear and _is_routine(question, best) else reread(evidence, chances)


def _is_routine(question: Question, match: Match) -> bool:
    """Of a league game, and all in known concepts. The rules know more than its words tell: 完投 makes a 先発."""
    is_plain = question.is_in_concepts and question.gap not in ("why", "manner") and not asks_result(question)
    return is_plain and bool(match.entry.games)


def _is_settled(question: Question, best: Match) -> bool:
    """Whether the rules do as well alone."""
    return _is_routine(question, best) and best.is_in_body and best.coverage >= _WHOLE


def _stories(situation: Situation, clues: Sequence[Clue]) -> list[Entry]:
    """The thread's stories, those that the rules liked, those with most of the clues, fresh or not, and the newest."""
    question, scope = situation.question, situation.scope
    if situation.within and situation.within[0].games and all(n.kind == "concept" for n in question.firm_needs):
        return list(situation.within)  # 先発は？ is about this game, and another's starter is no answer.
    weights = _search_weights(clues, scope)
    leads = sorted(weights, key=scope.count)[:_LEADS] or [EVERY_STORY]
    weights |= {term: 0.3 for term in question.counts[:2] if term[0] == "#"}
    weights |= {year_term(year): 1.0 for year in question.years}
    found = [
        *filter(None, map(scope.entry, situation.thread[:_OF_EACH_SORT])),
        *islice(dict.fromkeys(match.entry for match in situation.matches), _OF_EACH_SORT),
        *scope.search(leads, weights, _OF_EACH_SORT, day=question.day, since=scope.at - _FRESH),
        *scope.search(leads, weights, 5 if question.is_long else 2),
        *scope.newest(EVERY_STORY, 1),
    ]
    return list(dict.fromkeys(found))


def _search_weights(clues: Sequence[Clue], scope: Scope) -> dict[str, float]:
    """A clue that no story has is looked up by its first kin."""
    weights = {}
    for clue in (clue for clue in clues if clue.kind != "cue"):
        is_known = scope.count(clue.terms[0]) > 0
        for term in clue.terms[:1] if is_known else filter(scope.count, clue.kin_terms[:_OF_EACH_SORT]):
            weights[term] = clue.weight if is_known else clue.weight / 2
    return weights
