"""Passives and causatives, turned back to the active voice."""

from models.parsing import grammar
from models.parsing.arguments import Clause, Slot
from models.parsing.chunks import QUANTITIES
from models.parsing.predicates import is_verbal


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
