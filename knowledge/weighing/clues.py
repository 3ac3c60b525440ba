"""The things that a question mentions, each with the ways in which a story may say it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from knowledge.domain.spelling import folded
from knowledge.language.thesaurus import Thesaurus
from knowledge.language.vocabulary import Vocabulary
from knowledge.questions.records import OUTCOMES, Need, NeedKind, Question
from knowledge.weighing.records import Situation

Kind = Literal[NeedKind, "person", "team", "cue"]

TRAITS = 24
_MOST_OWN, _MOST_RECALLED = 16, 3
_WEIGHTS = {"person": 1.5, "team": 1.2, "name": 1.2, "verb": 0.5, "soft": 0.3, "cue": 0.2}
_RECALLED_WEIGHT = 0.3
_KINDS = get_args(Kind)
_QUESTION_WORD = re.compile("誰|だれ|何|なに|なん|どこ|いつ|いく|どの|どん|どう|どれ")


@dataclass(frozen=True, slots=True)
class Clue:
    """A story has the clue if it has one of `terms` or the `letters`, and hints at it with any of its kin.

    `traits` tell the network what sort of clue this is. It is never shown the word itself, and so cannot learn one.
    """

    kind: Kind
    terms: tuple[str, ...]
    letters: str
    kin_terms: tuple[str, ...]
    kin_letters: tuple[str, ...]
    is_recalled: bool  # Only the question before had it.
    weight: float
    traits: tuple[float, ...]


class _Mention(NamedTuple):
    kind: Kind
    need: Need

    @property
    def written(self) -> str:
        return "".join(self.need.literal)


class ClueReader:
    def __init__(self, vocabulary: Vocabulary, thesaurus: Thesaurus) -> None:
        self._vocabulary, self._thesaurus = vocabulary, thesaurus

    def read(self, situation: Situation) -> list[Clue]:
        """What the thread recalls comes first, then the question's cues and names, then its words in their order."""
        own, earlier = _mentions(situation.question)[-_MOST_OWN:], _mentions(situation.before)
        recalled = [
            m for m in earlier if m not in own and m.kind not in ("soft", "cue") and not situation.question.is_long
        ]
        mentions = recalled[-_MOST_RECALLED:] + own
        return [
            self._clue(mention, situation, len(mentions) - place, is_own=mention in own, is_earlier=mention in earlier)
            for place, mention in enumerate(mentions, 1)
        ]

    def _clue(self, mention: _Mention, situation: Situation, later: int, *, is_own: bool, is_earlier: bool) -> Clue:
        """`later` is how many clues follow this one."""
        (kind, need), term = mention, mention.need.terms[0]
        kin = self._thesaurus.kin((term, *need.literal, mention.written))
        rarity = situation.scope.rarity(term)
        traits = (
            *(kind == other for other in _KINDS),
            *(self._vocabulary.is_a(term, wider) for wider in ("=play", "=outcome", "=news")),
            *(rarity, not situation.scope.count(term), bool(kin), 1 / (1 + later), not is_own, is_earlier),
            *_of_wording(mention, situation.question),
        )
        weight = _WEIGHTS.get(kind, 1.0) * (0.4 + rarity) * (1 if is_own else _RECALLED_WEIGHT)
        terms = need.terms[:1] if kind == "number" else need.terms
        kin_terms = (*kin, *self._kindred_concepts(term))
        return Clue(
            kind, terms, folded(mention.written), kin_terms, tuple(map(folded, kin)), not is_own, weight, traits
        )

    def _kindred_concepts(self, term: str) -> tuple[str, ...]:
        """A concept's hints and denials, and the next wider one unless every story has that."""
        if term[0] != "=":
            return ()
        wider = [other for other in self._vocabulary.lineage(term)[1:2] if other not in ("=news", "=play")]
        wider += ["=title", "=advance"] if term in OUTCOMES else []
        return f"~{term[1:]}", f"!{term[1:]}", *self._vocabulary.deniers(term), *wider


def _mentions(question: Question) -> list[_Mention]:
    teams = [_Mention("team", Need("name", (f"@{team}",))) for team in question.teams]
    people = [_Mention("person", Need("name", (name.surname,), (name.surname,))) for name in question.names]
    cues = [_Mention("cue", need) for need in question.cue_words]
    return cues + teams + people + [_Mention(need.kind, need) for need in question.needs]


def _of_wording(mention: _Mention, question: Question) -> tuple[float, ...]:
    """A word just before the question word is often only the kind of answer: 車なに."""
    written, asking = mention.written, _QUESTION_WORD.search(question.text)
    start = question.text.find(written[:2]) if written else -1
    distance = asking.start() - start - len(written) if asking and start >= 0 else len(question.text) + 3
    return (
        mention.need == question.point,
        min(len(written), 6) / 6,
        0 <= distance <= 2,
        distance < 0,
        "ァ" <= written[:1] <= "ー",
        "ぁ" <= written[:1] <= "ん",
    )
