"""The case that a noun fills in the clause that describes it."""

from models.parsing import grammar
from models.parsing.arguments import TOPICS, Clause, Slot
from models.parsing.chunks import QUANTITIES, Chunk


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
    earlier = (child for child in predicate.children if child.kind == "noun" and child.marker == "で" and child.pause)
    return next(earlier, predicate if predicate.form == "state" else None)


def _described(noun: Chunk) -> Chunk:
    """In 追っていた2位のヤクルト the clause describes the name, not its epithet."""
    parent = noun.parent
    if parent is None or not noun.adnominal or noun.form:
        return noun
    if noun.head.detail in ("date", "副詞可能", "time") and noun.head.surface.endswith(("前", "後")):
        return noun
    if noun.time or noun.marker != "の" or noun.words[-1].detail in QUANTITIES:
        return _described(parent)
    epithet = noun.head.detail in ("role", "title") or (noun.actor, parent.actor) == ("team", "person")
    return parent if epithet and parent.actor and parent.head.entity else noun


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
