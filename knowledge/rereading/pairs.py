"""A question and a window as the encoder's pieces, each with a hint of how the other side has it.

The hints spare the encoder from learning to compare spellings, which would take far more examples than there are.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from knowledge.domain.spelling import folded
from knowledge.rereading.windows import Window
from models.encoder.pieces import END, START, Pieces, Split

_QUESTION_CHARS, _EARLIER_CHARS = 70, 24


class _Part(IntEnum):
    EARLIER, QUESTION, CONTEXT, BODY, HEADLINE = range(5)


class _Echo(IntEnum):
    """`AROUND` is elsewhere in the story for a letter of the question, and in the question before for the story's."""

    NONE, KANJI, AROUND, KIN, PAIR = range(5)


HINTS = len(_Part) * len(_Echo)
FIRST_OF_WINDOW = _Part.BODY * len(_Echo)  # A piece with this hint or a later one may be of the answer.


class Pair(NamedTuple):
    """`spans` are the characters of the window's text that each piece covers, and are empty for all other pieces."""

    ids: list[int]
    hints: list[int]
    spans: list[range]


def pair_of(question: str, earlier: str, window: Window, pieces: Pieces) -> Pair:
    """`earlier` is the thread's question before this one, if any."""
    question, earlier = question[-_QUESTION_CHARS:], earlier[-_EARLIER_CHARS:] if earlier != question else ""
    match, story = window.matches[0], folded("".join(fact.text for fact in window.facts))
    in_window = partial(_echoes, other=folded(window.text), around=story)
    in_question = partial(_echoes, other=folded(question), around=folded(earlier), kin=match.words)
    parts = {
        _Part.EARLIER: (earlier, in_window),
        _Part.QUESTION: (question, in_window),
        _Part.CONTEXT: (window.context, in_question),
        _Part.BODY if match.clause.sentence else _Part.HEADLINE: (window.text, in_question),
    }
    pair = Pair([START], [_Echo.KIN], [range(0)])  # No other piece of the earlier question has this hint.
    for part, (letters, echoes_of) in parts.items():
        if letters:
            _extend(pair, part, pieces.split(letters), echoes_of(letters))
    return pair


def _extend(pair: Pair, part: _Part, split: Split, echoes: Sequence[_Echo]) -> None:
    pair.ids.extend([*split.ids, END])
    for start, end in (*split.spans, (0, 0)):
        pair.hints.append(part * len(_Echo) + max(echoes[start:end], default=_Echo.NONE))
        pair.spans.append(range(start, end) if part >= _Part.BODY else range(0))


def _echoes(text: str, other: str, around: str, kin: Sequence[str] = ()) -> list[_Echo]:
    """For each letter of a text, the closest way in which the other side has it."""
    letters = "".join(folded(letter)[:1] or letter for letter in text)
    echoes = [_Echo.KANJI if "一" <= letter <= "龥" and letter in other else _Echo.NONE for letter in letters]
    found = [(letters.find(word), len(word), _Echo.KIN) for word in kin if word and word in letters]
    for start in range(len(text) - 1):
        two = letters[start : start + 2]
        if two.isalnum() and not all("ぁ" <= letter <= "ん" for letter in text[start : start + 2]):
            found.append((start, 2, _Echo.PAIR if two in other else _Echo.AROUND if two in around else _Echo.NONE))
    for start, length, echo in found:
        echoes[start : start + length] = [max(echo, old) for old in echoes[start : start + length]]
    return echoes
