"""The cases that a predicate's own phrases fill.

Slots are first filled as the sentence marks them: by particles, then by the head of a relative clause, then by a
subject shared with another clause. Only then is the voice undone, since a shared subject is the surface subject.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from models.parsing import grammar
from models.parsing.chunks import QUANTITIES, Chunk
from models.parsing.endings import Ending, read_ending
from models.parsing.predicates import event_name, predicate_name
from models.parsing.valency import Valency

TOPICS = frozenset({"は", "も", "", "って", "しか", "さえ", "すら", "なら"})
# A topic that fills no case of its predicate: 西武は打線が沈黙した.
OUTSIDE = "外"


@dataclass(slots=True, eq=False)
class Slot:
    case: str
    filler: Chunk
    carried: bool = False


@dataclass(slots=True, eq=False)
class Clause:
    """A predicate while its slots are being filled."""

    phrase: Chunk
    name: str
    ending: Ending
    valency: Valency
    doer: str  # Whether the predicate or its object calls for a person or a team.
    slots: list[Slot] = field(default_factory=list)

    def filler(self, case: str) -> Chunk | None:
        for slot in self.slots:
            if slot.case == case:
                return slot.filler
        return None

    @property
    def wants_object(self) -> bool:
        return self.valency.transitive and self.ending.voice != "passive" and self.filler("ヲ") is None


def open_clause(phrase: Chunk, children: Sequence[Chunk], subjects: Mapping[str, str]) -> Clause:
    """A clause with the slots that its own phrases fill."""
    clause = Clause(phrase, predicate_name(phrase), read_ending(phrase), phrase.valency, phrase.valency.subject)
    unmarked = []
    for child in children:
        if case := _marked_case(child, clause):
            clause.slots.append(Slot(case, child))
        elif (child.kind == "noun" and not child.form) or child.marker in ("のは", "のも"):
            unmarked.append(child)
    for child in _in_order_of_claim(unmarked, clause) if len(unmarked) > 1 else unmarked:
        clause.slots.append(Slot(_unmarked_case(child, clause), child))
    if not clause.doer and (thing := clause.filler("ヲ")):
        clause.doer = subjects.get(event_name(thing.words[-1]), "")
    return clause


def _in_order_of_claim(unmarked: list[Chunk], clause: Clause) -> list[Chunk]:
    """An actor is the subject (本塁打は森野も打てず), unless a thing after it suits the verb (下村は勝敗は付かず)."""
    last, valency = unmarked[-1], clause.valency
    thing = not (last.actor or last.form or _is_count(last))
    if thing and not (valency.transitive or clause.doer) and (last.marker or not valency.agentive):
        return unmarked[::-1]
    return sorted(unmarked, key=lambda c: (not c.actor, c.actor != clause.doer, -c.index if c.marker else 0))


def _marked_case(child: Chunk, clause: Clause) -> str:
    """The case that a phrase's own form settles, if it does."""
    if child.form:
        return {"のが": "ガ", "のを": "ヲ"}.get(child.marker, "")
    if child.kind != "noun":
        return "修飾" if child.kind == "adverb" else ""
    marker, last = child.marker, child.words[-1]
    if len(marker) > 1 and marker[-1] in "はも" and marker not in TOPICS:
        marker = marker[:-1]
    if child.time and (marker in TOPICS or marker == "に" or (marker == "の" and last.detail != "inning")):
        return "修飾" if last.detail == "inning" and not marker else "時間"
    if last.surface in grammar.MANNER_NOUNS and (marker in TOPICS or marker == "に") and not child.actor:
        return "修飾"
    if marker == "に" and "を" in child.markers:
        return "修飾"
    if marker in TOPICS:
        return ""
    if marker == "の" and (clause.phrase.form == "verb" or (child.actor and clause.phrase.form == "noun")):
        return "ガ"
    if marker in ("によって", "により") and clause.ending.voice == "passive" and child.actor:
        return "agent"
    return grammar.CASES.get(marker) or ("ノ" if child.adnominal else "修飾")


def _unmarked_case(child: Chunk, clause: Clause) -> str:
    """The case behind は, も or a dropped particle."""
    last, free = child.words[-1], clause.filler("ガ") is None
    if last.detail == "wh" and grammar.QUESTION_WORDS[last.surface] in ("why", "how", "amount"):
        return "修飾"
    if child.marker != "は" and _is_count(child):
        return _count_case(child, clause)
    if child.actor and free:
        return "ガ"
    if not child.marker:
        return _bare_case(child, clause)
    if clause.ending.voice == "passive" or not clause.valency.agentive:
        return "ガ" if free else "ヲ" if clause.wants_object and not child.actor else OUTSIDE
    if child.actor:
        return "ヲ" if _is_acted_on(child, clause) else OUTSIDE
    if _sets_scene(child, clause):
        return OUTSIDE
    return "ヲ" if clause.wants_object else "ガ" if free else OUTSIDE


def _is_acted_on(topic: Chunk, clause: Clause) -> bool:
    """長野は巨人が指名した has its topic as object, and 巨人は長野が打った does not."""
    subject = clause.filler("ガ")
    by_team = subject is not None and subject.actor == "team" and subject.marker == "が"
    return by_team and topic.actor == "person" and clause.wants_object


def _is_count(phrase: Chunk) -> bool:
    words = phrase.words
    if len(words) > 1 and words[-2].subpos == "数詞" and len(words[-1].surface) == 1:
        return True
    return words[-1].detail in QUANTITIES and (len(words) == 1 or not phrase.actor)


def _count_case(child: Chunk, clause: Clause) -> str:
    """2点追加 has an object; 2度凡退 and 21号ソロ have none."""
    last, phrase = child.words[-1], clause.phrase
    if child.pause or clause.filler("ヲ") or phrase.form == "state" or phrase.head.detail == "record":
        return "修飾"
    if last.surface.endswith("位") and phrase.form == "noun" and phrase.head.detail != "play":  # 3位死守, 3位浮上
        return "ヲ" if clause.wants_object else "ニ" if clause.valency.dative else "修飾"
    if last.detail not in ("number", "record") or last.surface.rstrip("目").endswith(grammar.FREQUENCY_UNITS):
        return "修飾"
    takes = clause.wants_object or (last.surface.endswith("点") and last.detail == "number" and clause.valency.agentive)
    return "ヲ" if takes and phrase.head.detail != "play" and not child.actor else "修飾"


def _sets_scene(topic: Chunk, clause: Clause) -> bool:
    phrase, word = clause.phrase, topic.words[-1].surface
    if word not in grammar.SCENE_NOUNS and not word.endswith("戦"):
        return False
    near = topic.index + 2 >= phrase.index and not topic.pause
    return bool(clause.doer) or phrase.head.detail == "record" or (clause.valency.transitive and not near)


def _bare_case(child: Chunk, clause: Clause) -> str:
    phrase, last, valency = clause.phrase, child.words[-1], clause.valency
    if child.actor and child.index + 1 < phrase.index:
        return OUTSIDE
    if child.pause == "、" or last.detail in ("副詞可能", "形状詞可能") or last.pos == "形状詞":
        return OUTSIDE if child.actor else "修飾"
    compound = child.end == phrase.start and phrase.head.pos != "動詞" and phrase.form != "state"
    if compound and not child.actor and (phrase.form == "verb" or phrase.head.detail in ("play", "record")):
        return "ヲ" if last.detail in ("play", "unknown") and phrase.form == "verb" and clause.wants_object else "修飾"
    if not valency.agentive and clause.filler("ガ") is None:
        return "ガ"
    if clause.wants_object:
        return "ヲ"
    if valency.dative and clause.filler("ニ") is None and (compound or clause.filler("ガ")):
        return "ニ"
    return "ガ" if clause.filler("ガ") is None and not compound else "修飾"
