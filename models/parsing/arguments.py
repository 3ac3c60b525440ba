"""Who and what fill each predicate's cases.

Slots are first filled as the sentence marks them: by particles, then by the head of a relative clause, then by a
subject shared with another clause. Only then is the voice undone, since a shared subject is the surface subject.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from models.parsing import grammar
from models.parsing.chunks import QUANTITIES, Chunk
from models.parsing.predicates import Ending, event_name, is_verbal, predicate_name, read_ending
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
TOPICS = frozenset({"は", "も", "", "って", "しか", "さえ", "すら", "なら"})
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


def open_clause(phrase: Chunk, children: list[Chunk], subjects: Mapping[str, str]) -> Clause:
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
    if (
        not (last.actor or valency.transitive or clause.doer or _is_count(last))
        and last.head.pos != "動詞"
        and (last.marker or not valency.agentive)
    ):
        return unmarked[::-1]
    return sorted(
        unmarked,
        key=lambda phrase: (not phrase.actor, phrase.actor != clause.doer, -phrase.index if phrase.marker else 0),
    )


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
    if child.marker != "は" and _is_count(child):
        return _count_case(child, clause)
    if child.actor and free:
        return "ガ"
    if not child.marker:
        return _bare_case(child, clause)
    if clause.ending.voice == "passive" or not clause.valency.agentive:
        return "ガ" if free else "ヲ" if clause.wants_object and not child.actor else "外"
    if child.actor:  # 長野は巨人が指名した, but 巨人は長野が打った.
        subject = clause.filler("ガ")
        return (
            "ヲ"
            if clause.wants_object
            and subject
            and (child.actor, subject.actor, subject.marker) == ("person", "team", "が")
            else "外"
        )
    if _sets_scene(child, clause):
        return "外"
    return "ヲ" if clause.wants_object else "ガ" if free else "外"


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
    if last.surface.endswith("位") and phrase.form == "noun" and phrase.head.detail != "play":  # 3位浮上
        return (
            "ニ" if clause.valency.dative and not clause.valency.transitive else "ヲ" if clause.wants_object else "修飾"
        )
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
        return "外"
    if child.pause == "、" or last.detail in ("副詞可能", "形状詞可能") or last.pos == "形状詞":
        return "外" if child.actor else "修飾"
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


def fill_gap(clause: Clause) -> None:
    """Give a relative clause the noun that it describes, and a cleft (決めたのは森下) its focus."""
    phrase, noun = clause.phrase, clause.phrase.parent
    if noun is None or noun.kind != "noun":
        return
    if phrase.marker in ("のは", "のが", "のも", "んは", "の", "ん"):
        noun = _focus(noun)
    elif (phrase.marker and not (phrase.marker == "という" and noun.actor)) or not phrase.adnominal:
        return
    if noun and noun.head.detail == "wh" and noun.actor:  # In 中日、打ったの誰 the team only says whose player.
        clause.slots = [
            slot for slot in clause.slots if slot.filler.actor != "team" or slot.filler.marker not in TOPICS
        ]
    if noun and (case := _gap(clause, noun := _described(noun))):
        clause.slots.append(Slot(case, noun, carried=True))


def _focus(predicate: Chunk) -> Chunk | None:
    """The noun after のは, which may end a clause of its own: 取得したのは東芝で、…"""
    first = next(
        (child for child in predicate.children if child.kind == "noun" and child.marker == "で" and child.pause), None
    )
    return first or (predicate if predicate.form == "state" else None)


def _described(noun: Chunk) -> Chunk:
    """In 追っていた2位のヤクルト the clause describes the name, not its epithet."""
    parent = noun.parent
    if parent is None or not noun.adnominal or noun.form:
        return noun
    if noun.head.detail in ("date", "副詞可能", "time") and noun.head.surface.endswith(("前", "後")):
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
    last, subject, valency = noun.words[-1], clause.filler("ガ"), clause.valency
    if last.surface in grammar.CONTENT_NOUNS:
        return ""
    if last.detail == "inning" and not clause.phrase.children and not valency.transitive:
        return "ガ"
    if noun.time and not (len(noun.words) > 1 and last.surface in ("以来", "以降")):
        return "ヲ" if last.detail == "inning" and clause.wants_object else "時間" if last.entity else ""
    if subject is None and (noun.actor or not valency.agentive):
        return "ガ"
    if clause.wants_object:
        return "ヲ"
    if subject is None:
        by_actor = clause.doer and clause.ending.voice == "active" and last.detail not in ("play", "record")
        return "" if by_actor else "ガ"
    return "ニ" if noun.actor and valency.dative and valency.agentive and clause.filler("ニ") is None else ""


def undo_voice(clause: Clause) -> None:
    """Rename the cases to those of the active voice."""
    if clause.ending.voice == "passive":
        renamed = _passive_cases(clause)
    elif clause.ending.voice == "causative":
        causee = (
            "ニ"
            if clause.valency.agentive and clause.filler("ヲ") and clause.filler("ニ") and clause.valency.transitive
            else "ヲ"
        )
        renamed = {slot: {"ガ": "使役", causee: "ガ"}.get(slot.case, slot.case) for slot in clause.slots}
    else:
        return
    for slot, case in renamed.items():
        slot.case = case


def _passive_cases(clause: Clause) -> dict[Slot, str]:
    # With an object left in place, the subject is whom the thing is given to or taken from.
    patient = (
        "ヲ" if clause.filler("ヲ") is None else "ニ" if clause.phrase.head.lemma in grammar.GIVING_VERBS else "カラ"
    )
    renamed = {slot: patient for slot in clause.slots if slot.case == "ガ"}
    by = [slot for slot in clause.slots if slot.case == "agent"] or [
        slot for slot in clause.slots if _is_agent(slot, clause)
    ]
    return renamed | dict.fromkeys(by[:1], "ガ")


def _is_agent(slot: Slot, clause: Clause) -> bool:
    filler, last = slot.filler, slot.filler.words[-1]
    giving = clause.phrase.head.lemma in grammar.GIVING_VERBS
    if slot.case == "カラ":
        return bool(filler.actor) and giving
    if slot.case != "ニ" or giving or last.detail in QUANTITIES:
        return False
    if filler.actor == "person" or filler.head.detail in ("wh", "team", "group"):
        return True
    patient = clause.filler("ガ")
    suffered = bool(filler.actor) or is_verbal(last) or (patient is not None and bool(patient.actor))
    return suffered and not clause.valency.dative and filler.marker != "には"


def conjuncts(phrase: Chunk) -> list[Chunk]:
    """The phrase with those listed before it: 金本と城島が."""
    if not phrase.children:
        return [phrase]
    return [*(each for child in phrase.children if _is_listed(child, phrase) for each in conjuncts(child)), phrase]


def _is_listed(child: Chunk, phrase: Chunk) -> bool:
    if child.kind != "noun" or child.form or child.time or (child.marker or child.pause) not in _LISTING:
        return False
    if child.words[-1].detail in QUANTITIES and phrase.words[-1].detail not in (*QUANTITIES, "play"):
        return False
    return bool(child.actor) == bool(phrase.actor) and child.words[-1].surface not in grammar.MANNER_NOUNS
