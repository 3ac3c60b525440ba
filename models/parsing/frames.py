"""Frames from a sentence's dependency tree."""

from collections.abc import Iterator

from models.parsing.arguments import OUTSIDE, Clause, open_clause
from models.parsing.chunks import QUANTITIES, Chunk
from models.parsing.fillers import conjuncts, to_argument
from models.parsing.lexicon import Lexicon
from models.parsing.mentions import mentions
from models.parsing.records import Argument, Form, Frame
from models.parsing.relatives import fill_gap
from models.parsing.subjects import share_subjects
from models.parsing.topics import Topics
from models.parsing.voice import undo_voice


def build_frames(text: str, chunks: list[Chunk], lexicon: Lexicon, topics: Topics) -> list[Frame]:
    """Every frame of the sentence, in the text's order."""
    predicates = [phrase for phrase in chunks if phrase.form]
    clauses = [open_clause(phrase, own, lexicon.subjects) for phrase in predicates for own in _ungapped(phrase)]
    for clause in clauses:
        fill_gap(clause)
    share_subjects(clauses)
    subjects = [clause.filler("ガ") for clause in clauses]
    frames = [_frame(text, clause, topics) for clause in clauses] + mentions(text, chunks, lexicon)
    topics.note_subjects(text, subjects)
    return sorted(frames, key=lambda frame: frame.at)


def _ungapped(phrase: Chunk) -> Iterator[tuple[Chunk, ...]]:
    """キューバがドミニカ、日本が韓国を破り is two clauses with one verb."""
    children = phrase.children
    for i in range(1, len(children) - 2):
        before, gapped, echo, twin = children[i - 1 : i + 3]
        bare = gapped.pause == "、" and not (gapped.marker or gapped.form or gapped.time)
        if bare and not twin.form and _echoes(before, echo):
            gapped.marker = twin.marker
            yield children[: i + 1] + children[i + 3 :]
            yield children[: i - 1] + children[i + 1 :]
            return
    yield children


def _echoes(first: Chunk, second: Chunk) -> bool:
    return first.marker == second.marker != "" and (first.actor, first.time) == (second.actor, second.time)


def _frame(text: str, clause: Clause, topics: Topics) -> Frame:
    phrase, head = clause.phrase, clause.phrase.head
    recalled = topics.recall(clause)
    undo_voice(clause)
    at = phrase.start if head.pos == "動詞" else head.start
    return Frame(
        predicate=clause.name,
        surface=text[at : head.end],
        at=at,
        start=_clause_start(phrase),
        end=phrase.end,
        arguments=(*recalled, *_arguments(text, clause)),
        form=_form(clause),
        voice=clause.ending.voice,
        negated=clause.ending.negated,
        planned=clause.ending.planned,
    )


def _arguments(text: str, clause: Clause) -> Iterator[Argument]:
    for slot in sorted(clause.slots, key=lambda slot: slot.filler.index):
        if slot.filler.actor:  # 今日の阪神 dates what 阪神 did.
            times = [child for child in slot.filler.children if child.time and child.marker == "の"]
            yield from [to_argument(text, "時間", time) for time in times if time.head.detail != "inning"]
        if slot.case != OUTSIDE:
            yield from [to_argument(text, slot.case, filler, slot.carried) for filler in conjuncts(slot.filler)]
    if clause.phrase.head.detail in QUANTITIES or clause.phrase.head.detail == "wh":
        yield to_argument(text, "修飾", clause.phrase)


def _form(clause: Clause) -> Form:
    """Figures that trail a headline (才木が完封 4安打9奪三振) only add detail."""
    phrase = clause.phrase
    trailing = phrase.head.detail == "record" and any(child.form and child.pause == " " for child in phrase.children)
    own = any(slot.case == "ガ" and not slot.carried for slot in clause.slots)
    return "mention" if trailing and not own else phrase.form or "verb"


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
