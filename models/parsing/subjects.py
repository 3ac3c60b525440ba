"""The subject that a clause leaves out, taken from another clause or an earlier sentence."""

from models.parsing import grammar
from models.parsing.arguments import Clause, Slot
from models.parsing.chunks import Chunk

# After these the subject usually changes, unless it is a topic.
_CONTRASTS = frozenset({"が", "ものの", "けど", "けれど", "ので", "ため", "ば", "のに"})


def share_subjects(clauses: list[Clause]) -> None:
    """Fill each empty subject from the sentence itself."""
    stated = [(slot.filler, clause) for clause in clauses for slot in clause.slots if _offers_subject(slot)]
    stated.sort(key=lambda pair: pair[0].index)
    by_phrase = {clause.phrase: clause for clause in clauses}
    for clause in clauses:
        if clause.filler("ガ") is None and clause.phrase.form != "state":
            subject = _from_before(clause, stated) or _from_governor(clause, by_phrase)
            if subject and all(slot.filler is not subject or slot.case == "外" for slot in clause.slots):
                clause.slots.append(Slot("ガ", subject, carried=True))


def _offers_subject(slot: Slot) -> bool:
    return slot.case in ("ガ", "外") or (slot.case == "ヲ" and slot.filler.marker == "は")


def _from_before(clause: Clause, stated: list[tuple[Chunk, Clause]]) -> Chunk | None:
    best, best_score = None, 0.0
    for subject, owner in stated:
        if subject.index >= clause.phrase.index:
            break
        score = _salience(subject, owner, clause) * _fit(subject, clause)
        if score > 0.2 and score >= best_score:
            best, best_score = subject, score
    return best


def _salience(subject: Chunk, owner: Clause, clause: Clause) -> float:
    """How readily the subject of `owner` is understood as that of `clause`."""
    topic = subject.marker == "は" or (not subject.marker and subject.pause != "")
    if subject.marker not in ("は", "が", "も", "", "とが", "って") or (
        owner.phrase.adnominal and subject.index > owner.phrase.index
    ):
        return 0.0
    if subject.depth > clause.phrase.depth:
        return 0.0
    if subject.depth < clause.phrase.depth:
        return 0.5
    if owner.phrase.index > clause.phrase.index:  # The clause lies between the subject and its own predicate.
        return 1.0
    if topic:
        return 1.0
    if _is_embedded(owner.phrase, clause.phrase):
        return 0.0
    return 0.5 if _contrast_between(owner.phrase, clause.phrase) else 1.0


def _is_embedded(phrase: Chunk, later: Chunk) -> bool:
    """Whether the predicate is in a relative clause that ends before `later`."""
    step: Chunk | None = phrase
    while step and step.index < later.index:
        if step.adnominal and step.parent and step.parent.words[-1].surface not in grammar.CONTENT_NOUNS:
            return True
        step = step.parent
    return False


def _contrast_between(phrase: Chunk, later: Chunk) -> bool:
    step: Chunk | None = phrase
    while step and step.index < later.index:
        if step.marker in _CONTRASTS and step.form:
            return True
        step = step.parent
    return False


def _fit(subject: Chunk, clause: Clause) -> float:
    """How well this kind of subject suits the predicate."""
    wanted, passive = clause.valency.subject, clause.ending.voice == "passive"
    if not subject.actor:
        if subject.marker == "は" and (passive or not clause.valency.agentive):
            return 0.6
        return 0.0 if wanted or subject.words[-1].surface in grammar.SCENE_NOUNS or subject.marker != "は" else 0.3
    if passive or not wanted or wanted == subject.actor:
        return 1.0
    return 0.45


def _from_governor(clause: Clause, by_phrase: dict[Chunk, Clause]) -> Chunk | None:
    """球を受け取り島袋が上がった: the subject comes only with the next clause."""
    phrase = clause.phrase
    governor = by_phrase.get(phrase.parent) if phrase.parent else None
    if governor is None or phrase.adnominal or phrase.marker not in ("", "て") or clause.ending.voice != "active":
        return None
    subject = governor.filler("ガ")
    return subject if subject and subject.actor and _fit(subject, clause) == 1.0 else None
