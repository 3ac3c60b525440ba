"""Who and what fill each predicate's cases.

Slots are first filled as the sentence marks them: by particles, then by the head of a relative clause, then by a
subject shared with another clause. Only then is the voice undone, since a shared subject is the surface subject.
"""

from dataclasses import dataclass, field

from models.parsing import grammar
from models.parsing.chunks import QUANTITIES, Chunk
from models.parsing.predicates import Ending, predicate_name, read_ending
from models.parsing.valency import Valency

_CASES = {
    "が": "ガ",
    "を": "ヲ",
    "に": "ニ",
    "と": "ト",
    "で": "デ",
    "から": "カラ",
    "へ": "ヘ",
    "まで": "マデ",
    "より": "ヨリ",
    "の": "ノ",
    "にて": "デ",
    "とが": "ガ",
    "までに": "マデ",
    "までが": "ガ",
    "までを": "ヲ",
    "かを": "ヲ",
    "かが": "ガ",
}
TOPICS = frozenset({"は", "も", "", "って", "しか", "さえ", "すら", "とも", "なら"})
_LISTING = frozenset({"と", "や", "とか", "、", "も", "か"})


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
    slots: list[Slot] = field(default_factory=list)

    def filler(self, case: str) -> Chunk | None:
        for slot in self.slots:
            if slot.case == case:
                return slot.filler
        return None

    @property
    def wants_object(self) -> bool:
        return self.valency.transitive and self.ending.voice != "passive" and self.filler("ヲ") is None


def open_clause(phrase: Chunk, children: list[Chunk], valency: Valency) -> Clause:
    """A clause with the slots that its own phrases fill."""
    clause = Clause(phrase, predicate_name(phrase), read_ending(phrase), valency)
    unmarked = []
    for child in children:
        if case := _marked_case(child, clause):
            clause.slots.append(Slot(case, child))
        elif (child.kind == "noun" and not child.form) or _is_nominalised(child):
            unmarked.append(child)
    # Actors claim the subject first, which leaves 本塁打は森野も打てず its object.
    for child in sorted(unmarked, key=lambda c: not c.actor) if len(unmarked) > 1 else unmarked:
        clause.slots.append(Slot(_unmarked_case(child, clause), child))
    return clause


def _is_nominalised(phrase: Chunk) -> bool:
    return phrase.form is not None and phrase.marker in ("のは", "のが", "のを", "のも")


def _marked_case(child: Chunk, clause: Clause) -> str:
    """The case that a phrase's own form settles, if it does."""
    if child.form:
        return {"のが": "ガ", "のを": "ヲ"}.get(child.marker, "")
    if child.kind != "noun":
        return "修飾" if child.kind == "adverb" else ""
    marker, last = child.marker, child.words[-1]
    if len(marker) > 1 and marker[-1] in "はも" and marker not in TOPICS:
        marker = marker[:-1]
    if child.time and (marker in TOPICS or marker == "に"):
        return "修飾" if last.detail == "inning" and not marker else "時間"
    if last.surface in grammar.MANNER_NOUNS and (marker in TOPICS or marker == "に") and not child.actor:
        return "修飾"
    if marker == "に" and any(other.marker == "を" for other in child.children):
        return "修飾"
    if marker in TOPICS:
        return ""
    if marker == "の" and (clause.phrase.form == "verb" or (child.actor and clause.phrase.form == "noun")):
        return "ガ"
    if marker in ("によって", "により") and clause.ending.voice == "passive" and child.actor:
        return "agent"
    return _CASES.get(marker) or grammar.COMPOUND_PARTICLES.get(marker) or ("ノ" if child.adnominal else "修飾")


def _unmarked_case(child: Chunk, clause: Clause) -> str:
    """The case behind は, も or a dropped particle."""
    last, free = child.words[-1], clause.filler("ガ") is None
    if last.detail == "wh" and grammar.QUESTION_WORDS[last.surface] in ("why", "how", "amount"):
        return "修飾"
    if child.actor:
        return "ガ" if free else "ヲ" if clause.wants_object and not child.marker and not child.pause else "外"
    if last.detail in QUANTITIES and child.marker != "は":
        counted = last.detail in ("number", "record") and not last.surface.rstrip("目").endswith(
            grammar.FREQUENCY_UNITS
        )
        return "ヲ" if counted and clause.wants_object and clause.phrase.form == "verb" and not child.pause else "修飾"
    if not child.marker:
        return _bare_case(child, clause)
    if clause.ending.voice == "passive" or clause.phrase.form == "state":
        return "ガ" if free else "外"
    if (
        last.surface in grammar.SCENE_NOUNS
        and (child.pause or clause.valency.subject or child.index + 1 < clause.phrase.index)
        and clause.valency.agentive
    ):
        return "外"
    if clause.wants_object:
        return "ヲ"
    return "ガ" if free else "外"


def _bare_case(child: Chunk, clause: Clause) -> str:
    phrase, last = clause.phrase, child.words[-1]
    if child.pause or last.detail in ("副詞可能", "形状詞可能"):
        return "修飾"
    if child.end == phrase.start and phrase.head.pos != "動詞" and phrase.form != "state":  # Half of a compound.
        return "ガ" if last.surface in grammar.SCENE_NOUNS and not clause.valency.agentive else "修飾"
    return "ヲ" if clause.wants_object else "ガ" if clause.filler("ガ") is None else "修飾"


def fill_gap(clause: Clause, chunks: list[Chunk]) -> None:
    """Give a relative clause the noun that it describes, and a cleft (決めたのは森下) its focus."""
    phrase, noun = clause.phrase, clause.phrase.parent
    if noun is None or phrase.marker not in ("", "のは", "のが", "のも", "んは"):
        return
    if phrase.marker:
        if noun.kind != "noun" or noun.form != "state":
            return
    elif not phrase.adnominal or noun.kind != "noun":
        return
    noun = _described(noun)
    if case := _gap(clause, noun):
        clause.slots.append(Slot(case, noun, carried=True))


def _described(noun: Chunk) -> Chunk:
    """In 追っていた2位のヤクルト the clause describes the name, not its epithet."""
    parent = noun.parent
    if parent is None or not noun.adnominal or noun.form:
        return noun
    if noun.time or noun.marker != "の" or noun.words[-1].detail in QUANTITIES:
        return _described(parent)
    named = parent.actor and parent.head.entity and noun.head.detail != "person"
    return (
        parent
        if named and (noun.head.detail in ("role", "title") or (noun.actor, parent.actor) == ("team", "person"))
        else noun
    )


def _gap(clause: Clause, noun: Chunk) -> str:
    last, subject = noun.words[-1], clause.filler("ガ")
    if last.surface in grammar.CONTENT_NOUNS or noun.form == "noun":
        return ""
    if noun.time:
        return "ヲ" if last.detail == "inning" and clause.wants_object else "時間"
    if noun.actor and subject is None:
        return "ガ"
    if clause.wants_object:
        return "ヲ"
    if subject is None:
        by_person = clause.valency.subject and clause.ending.voice == "active" and last.detail != "play"
        return "" if by_person or (last.detail == "number" and clause.valency.agentive) else "ガ"
    return "ニ" if noun.actor and clause.valency.dative and clause.filler("ニ") is None else ""


def undo_voice(clause: Clause) -> None:
    """Rename the cases to those of the active voice."""
    if clause.ending.voice == "passive":
        renamed = _passive_cases(clause)
    elif clause.ending.voice == "causative":
        causee = "ニ" if clause.valency.transitive and clause.filler("ヲ") else "ヲ"
        renamed = {slot: {"ガ": "使役", causee: "ガ"}.get(slot.case, slot.case) for slot in clause.slots}
    else:
        return
    for slot, case in renamed.items():
        slot.case = case


def _passive_cases(clause: Clause) -> dict[Slot, str]:
    # With an object left in place, the subject is whom the thing is given to or taken from.
    patient = "ヲ" if clause.filler("ヲ") is None else "ニ" if clause.valency.dative else "カラ"
    renamed = {slot: patient for slot in clause.slots if slot.case == "ガ"}
    by = [slot for slot in clause.slots if slot.case == "agent"] or [
        slot for slot in clause.slots if _is_agent(slot, clause)
    ]
    return renamed | dict.fromkeys(by[:1], "ガ")


def _is_agent(slot: Slot, clause: Clause) -> bool:
    filler = slot.filler
    if slot.case == "カラ":
        return bool(filler.actor) and clause.valency.dative and clause.filler("ヲ") is not None
    if slot.case != "ニ" or filler.words[-1].detail in QUANTITIES:
        return False
    if filler.head.detail in ("person", "wh") or (filler.head.detail == "team" and not clause.valency.dative):
        return True
    return not clause.valency.dative


def conjuncts(phrase: Chunk) -> list[Chunk]:
    """The phrase with those listed before it: 金本と城島が."""
    if not phrase.children:
        return [phrase]
    return [*(each for child in phrase.children if _is_listed(child, phrase) for each in conjuncts(child)), phrase]


def _is_listed(child: Chunk, phrase: Chunk) -> bool:
    if child.kind != "noun" or child.form or child.time or (child.marker or child.pause) not in _LISTING:
        return False
    return bool(child.actor) == bool(phrase.actor) and child.words[-1].surface not in grammar.MANNER_NOUNS
