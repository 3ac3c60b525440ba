"""The subject that a clause leaves out, taken from another clause of its sentence."""

from models.parsing import grammar
from models.parsing.arguments import OUTSIDE, Clause, Slot
from models.parsing.chunks import Chunk

# After these the subject usually changes, unless it is a topic.
_CONTRASTS = frozenset({"が", "ものの", "けど", "けれど", "ので", "ため", "ば", "のに", "も"})
_CHAINING = frozenset({"", "て", "で", "ながら", "ても", "ては", "と", "つつ"})
_LEAST_SCORE = 0.2


def share_subjects(clauses: list[Clause]) -> None:
    """Fill each empty subject from the left or, failing that, from the clause that governs it."""
    stated = [(slot.filler, clause) for clause in clauses for slot in clause.slots if _offers_subject(slot)]
    stated.sort(key=lambda pair: pair[0].index)
    by_phrase = {clause.phrase: clause for clause in clauses}
    for clause in reversed(clauses):
        _yield_to_player(clause, stated)
        if clause.filler("ガ") is None and _may_share(clause):
            # 打っては and 投げては announce whoever comes next.
            announcing = clause.phrase.marker in ("ては", "ても") and not clause.phrase.children
            earlier = None if announcing else _from_before(clause, stated)
            _fill(clause, "ガ", earlier or _from_governor(clause, by_phrase))


def _yield_to_player(clause: Clause, stated: list[tuple[Chunk, Clause]]) -> None:
    """A team that is the topic does not do a player's deed if a player has been named since."""
    topic = clause.filler("ガ")
    if topic and clause.doer == "person" and (topic.actor, topic.marker) == ("team", "は"):
        player = _from_before(clause, stated)
        if player and player.actor == "person" and player.index > topic.index:
            clause.slots = [slot for slot in clause.slots if slot.filler is not topic]


def _may_share(clause: Clause) -> bool:
    phrase = clause.phrase
    described = phrase.parent if phrase.adnominal and clause.ending.voice == "passive" else None
    return phrase.form != "state" and (
        described is None
        or described.time
        or described.words[-1].surface in grammar.CONTENT_NOUNS
        or bool(clause.filler("ヲ"))
    )


def _fill(clause: Clause, case: str, filler: Chunk | None) -> None:
    if filler and all(slot.filler is not filler or slot.case == OUTSIDE for slot in clause.slots):
        clause.slots.append(Slot(case, filler, carried=True))


def _offers_subject(slot: Slot) -> bool:
    filler = slot.filler
    if slot.carried or filler.form:
        return False
    return filler.marker in ("は", "が", "も", "", "とが", "って") if slot.case in ("ガ", OUTSIDE) else False


def _from_before(clause: Clause, stated: list[tuple[Chunk, Clause]]) -> Chunk | None:
    """The subject that is most in mind and suits best; of equals, the nearest."""
    best, best_score = None, _LEAST_SCORE
    for subject, owner in stated:
        if subject.index >= clause.phrase.index:
            break
        score = _salience(subject, owner.phrase, clause.phrase) * _fit(subject, owner, clause)
        if score >= best_score:
            best, best_score = subject, score
    return best


def _is_topic(subject: Chunk, owner: Chunk) -> bool:
    """Headlines open with their topic and no particle."""
    opening = not subject.marker and (subject.pause != "" or subject.index == 0)
    return subject.marker == "は" or opening or (subject.marker == "も" and subject.index + 1 < owner.index)


def _salience(subject: Chunk, owner: Chunk, later: Chunk) -> float:
    """How readily the subject of `owner` is understood as that of `later`."""
    if subject.depth != later.depth:
        return 0.5 if subject.depth < later.depth else 0.0
    if owner.index > later.index or _is_topic(subject, owner):
        return 1.0
    salience = 0.9 if owner.form == "state" or subject.words[-1].detail == "group" or not subject.marker else 1.0
    step: Chunk | None = owner
    while step and step.index < later.index:
        if step.adnominal and step.parent and step.parent.words[-1].surface not in grammar.CONTENT_NOUNS:
            return 0.3 if step.parent.marker in ("を", "も") and step.parent.parent is later and step is owner else 0.0
        if step.form and step.marker in _CONTRASTS and (step.pause or step.marker == "が"):
            salience = 0.5
        step = step.parent
    return salience


def _fit(subject: Chunk, owner: Clause, clause: Clause) -> float:
    """How well this kind of subject suits the predicate."""
    passive, topic = clause.ending.voice == "passive", _is_topic(subject, owner.phrase)
    if not subject.actor:
        if passive or not clause.valency.agentive:
            return (
                0.6
                if subject.marker == "は"
                else 0.3
                if owner.phrase.parent is clause.phrase and subject.marker
                else 0.0
            )
        acts = (
            not clause.doer and subject.words[-1].surface not in grammar.SCENE_NOUNS and owner.filler("ガ") is subject
        )
        return 0.3 if acts and owner.valency.agentive and owner.ending.voice == "active" and subject.marker else 0.0
    if passive or not clause.doer or clause.doer == subject.actor:
        return 1.0
    # A team's deed is put down to a player only where the two are told in one breath.
    close = owner.phrase.index > clause.phrase.index or (
        owner.phrase.parent is clause.phrase and not owner.phrase.pause
    )
    return 0.45 if topic or close or subject.actor == "team" or _is_guessed(subject) else 0.0


def _is_guessed(subject: Chunk) -> bool:
    """A bare surname that the lexicon lacks may as well be a school: 東山."""
    name = subject.head.entity
    return len(subject.words) == 1 and name is not None and not name.ids


def _from_governor(clause: Clause, by_phrase: dict[Chunk, Clause]) -> Chunk | None:
    """球を受け取り島袋が上がった: the subject comes only with a later clause."""
    phrase, above = clause.phrase, clause.phrase.parent
    if phrase.adnominal and above:
        above = above.parent if above.words[-1].surface == "こと" and above.marker == "を" else None
    governor = by_phrase.get(above) if above else None
    if governor is None or phrase.marker not in _CHAINING or clause.ending.voice != "active":
        return None
    subject = governor.filler("ガ")
    if subject is None or not subject.actor or clause.doer not in ("", subject.actor):
        return None
    return subject if phrase.marker != "と" or (governor.phrase.adnominal and phrase.pause) else None
