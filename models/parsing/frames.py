"""Frames from a sentence's dependency tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from models.parsing import grammar
from models.parsing.arguments import Clause, conjuncts, fill_gap, open_clause, undo_voice
from models.parsing.chunks import QUANTITIES, Chunk
from models.parsing.lexicon import Lexicon
from models.parsing.predicates import event_name, event_word
from models.parsing.records import Argument, Form, Frame
from models.parsing.subjects import share_subjects


@dataclass(slots=True)
class Topics:
    """The last person and team that were a subject, newest last, for sentences that have none."""

    actors: dict[str, Argument] = field(default_factory=dict)

    def note(self, actor: str, argument: Argument) -> None:
        self.actors.pop(actor, None)
        self.actors[actor] = replace(argument, start=0, end=0, carried=True)

    def recall(self, wanted: str) -> Argument | None:
        return self.actors.get(wanted) if wanted else next(reversed(self.actors.values()), None)


def build_frames(text: str, chunks: list[Chunk], lexicon: Lexicon, topics: Topics) -> list[Frame]:
    """Every frame of the sentence, in the text's order."""
    clauses = [
        open_clause(phrase, children, lexicon.subjects)
        for phrase in chunks
        if phrase.form
        for children in _ungapped(phrase)
    ]
    for clause in clauses:
        fill_gap(clause)
    share_subjects(clauses)
    subjects = [
        subject for clause in clauses if (subject := clause.filler("ガ")) and subject.actor and not subject.depth
    ]
    frames = [_frame(text, clause, topics) for clause in clauses]
    frames += [
        frame
        for phrase in chunks
        if phrase.kind == "noun" and not phrase.form
        if (frame := _mention(text, phrase, lexicon))
    ]
    for subject in subjects:
        if subject.head.entity:
            topics.note(subject.actor, _argument(text, "ガ", subject))
    return sorted(frames, key=lambda frame: frame.at)


def _ungapped(phrase: Chunk) -> Iterator[list[Chunk]]:
    """キューバがドミニカ、日本が韓国を破り is two clauses with one verb."""
    children = phrase.children
    for i in range(1, len(children) - 2):
        before, gapped, echo, twin = children[i - 1 : i + 3]
        if (
            gapped.pause == "、"
            and not (gapped.marker or gapped.form or gapped.time or twin.form)
            and _echoes(before, echo)
        ):
            gapped.marker = twin.marker
            yield children[: i + 1] + children[i + 3 :]
            yield children[: i - 1] + children[i + 1 :]
            return
    yield children


def _echoes(first: Chunk, second: Chunk) -> bool:
    return first.marker == second.marker != "" and (first.actor, first.time) == (second.actor, second.time)


def _frame(text: str, clause: Clause, topics: Topics) -> Frame:
    phrase, head = clause.phrase, clause.phrase.head
    recalled = _recalled(clause, topics)
    undo_voice(clause)
    arguments = [
        _argument(text, slot.case, filler, slot.carried)
        for slot in sorted(clause.slots, key=lambda slot: slot.filler.index)
        if slot.case != "外"
        for filler in conjuncts(slot.filler)
    ]
    arguments += [
        _argument(text, "時間", time)
        for slot in clause.slots
        if slot.filler.actor
        for time in slot.filler.children
        if time.time and time.head.detail != "inning" and time.marker == "の"
    ]
    if head.detail in QUANTITIES or head.detail == "wh":
        arguments.append(_argument(text, "修飾", phrase))
    voice, negated, planned = clause.ending
    at = phrase.start if head.pos == "動詞" else head.start
    return Frame(
        clause.name, text[at : head.end], at, _clause_start(phrase), phrase.end, (*recalled, *arguments),
        _form(clause), voice, negated, planned or _is_foreseen(clause),
    )  # fmt: skip


def _form(clause: Clause) -> Form:
    """Figures that trail a headline (才木が完封 4安打9奪三振) only add detail."""
    phrase = clause.phrase
    trailing = phrase.head.detail == "record" and any(child.form and child.pause == " " for child in phrase.children)
    own = any(slot.case == "ガ" and not slot.carried for slot in clause.slots)
    return "mention" if trailing and not own else phrase.form or "verb"


def _recalled(clause: Clause, topics: Topics) -> list[Argument]:
    phrase = clause.phrase
    if clause.filler("ガ") or phrase.form == "state" or phrase.depth or not clause.valency.agentive:
        return []
    passive = clause.ending.voice == "passive"
    if passive and not clause.doer:
        return []
    subject = topics.recall("" if passive else clause.doer)
    if subject is None or any(slot.filler.head.surface == subject.head for slot in clause.slots):
        return []
    return [replace(subject, case="カラ" if clause.filler("ヲ") else "ヲ") if passive else subject]


def _is_foreseen(clause: Clause) -> bool:
    """Whether the words around a clause put it in the future: 先発する予定, 明日先発, 24日に先発する."""
    phrase, parent = clause.phrase, clause.phrase.parent
    if any(word.lemma == "た" for word in phrase.tail):
        return False
    if phrase.adnominal and parent and parent.words[-1].surface in grammar.PLAN_NOUNS:
        return True
    if phrase.form == "noun" and any(child.marker == "ば" for child in phrase.children):  # 勝てば優勝
        return True
    times = [slot.filler for slot in clause.slots if slot.filler.time]
    if any(time.words[0].surface in grammar.FUTURE_NOUNS for time in times):
        return True
    plain = (
        phrase.form == "verb"
        and parent is None
        and all(word.lemma in ("為る", "れる", "られる", "ます") for word in phrase.tail)
    )
    return (
        plain
        and (phrase.tail or phrase.words)[-1].form == "終止形"
        and any(time.head.detail == "date" and time.marker for time in times)
    )


def _clause_start(phrase: Chunk) -> int:
    """Where the predicate's own phrases begin, after any clause that is only chained to it."""
    first = phrase
    for child in reversed(phrase.children):
        if child.form and not child.adnominal and child.marker not in ("と", "のは", "のが", "のを"):
            break
        first = child
    while first is not phrase and first.children:
        first = first.children[0]
    return first.start


def _mention(text: str, phrase: Chunk, lexicon: Lexicon) -> Frame | None:
    """An event that is named with its doer: 田中の好投, 森下の適時打."""
    doers = [child for child in phrase.children if child.marker == "の" and child.actor]
    if (parent := phrase.parent) and parent.form == "state" and _asks(parent) == "who":  # 先発は誰
        return _asked_doer(text, phrase, parent, lexicon)
    event = event_word(phrase, lexicon) if doers else None
    if event is None or phrase.actor:
        return None
    arguments = [_argument(text, "ガ", doer) for doer in conjuncts(doers[-1])]
    arguments += [_argument(text, "ノ", child) for child in phrase.children if child.marker == "の" and not child.actor]
    if len(phrase.words) > 1 or event.detail == "record":
        arguments.append(_argument(text, "修飾", phrase))
    form: Form = "noun" if event.surface in lexicon.deeds else "mention"
    planned = phrase.words[-1].surface in grammar.PLAN_NOUNS or (
        phrase.parent is not None and phrase.parent.head.lemma in grammar.INTENDING_VERBS
    )
    return Frame(
        event_name(event),
        event.surface,
        event.start,
        doers[-1].start,
        phrase.words[-1].end,
        tuple(arguments),
        form,
        planned=planned,
    )


def _asked_doer(text: str, phrase: Chunk, who: Chunk, lexicon: Lexicon) -> Frame | None:
    if (event := event_word(phrase, lexicon)) is None:
        return None
    owners = [
        _argument(text, "時間" if child.time else "ノ", child) for child in phrase.children if child.marker == "の"
    ]
    return Frame(
        event_name(event),
        event.surface,
        event.start,
        phrase.start,
        who.end,
        (*owners, _argument(text, "ガ", who)),
        "noun",
    )


def _argument(text: str, case: str, phrase: Chunk, carried: bool = False) -> Argument:
    start, end, head = phrase.start, phrase.words[-1].end, phrase.head
    return Argument(case, text[start:end], head.surface, start, end, head.entity, carried, _asks(phrase))


def _asks(phrase: Chunk) -> str:
    for word in phrase.words:
        if word.detail == "wh":
            return "amount" if word.surface == "何" and len(phrase.words) > 1 else grammar.QUESTION_WORDS[word.surface]
        if word.surface[0] == "何" and word.entity:
            return "when" if word.detail == "date" else "amount"
    first = phrase.children[0].words[0] if phrase.children and not phrase.form else None
    return grammar.QUESTION_WORDS[first.surface] if first and first.detail == "wh" else ""
