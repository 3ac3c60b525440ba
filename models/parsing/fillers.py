"""Phrases as arguments."""

from models.parsing import grammar
from models.parsing.chunks import QUANTITIES, Chunk
from models.parsing.records import Argument

_LISTING = frozenset({"と", "や", "とか", "、", "も", "か"})


def to_argument(text: str, case: str, phrase: Chunk, carried: bool = False) -> Argument:
    start, end, head = phrase.words[0].start, phrase.words[-1].end, phrase.head
    return Argument(case, text[start:end], head.surface, start, end, head.entity, carried, asks(phrase))


def asks(phrase: Chunk) -> str:
    """What the phrase asks for, by a question word in it or before it (どの球団)."""
    for word in phrase.words:
        if word.detail == "wh":
            return "amount" if word.surface == "何" and len(phrase.words) > 1 else grammar.QUESTION_WORDS[word.surface]
        if word.entity and word.surface[0] == "何":
            return "when" if word.detail == "date" else "amount"
    first = phrase.children[0].words[0] if phrase.children and not phrase.form else None
    return grammar.QUESTION_WORDS[first.surface] if first and first.detail == "wh" else ""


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
