"""Where a sentence's clauses begin and end."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from knowledge.language.numbers import SCORE
from models.parsing.records import Sentence

_OPENING, _CLOSING = "「『(", "」』)"
_POSTPOSITIONS = (
    "について",
    "において",
    "に対して",
    "に関して",
    "にとって",
    "によって",
    "にかけて",
    "にわたって",
    "につき",
)
_INFLECTED = ("動詞", "助動詞", "形容詞")
_NOT_CLOSING = ("に", "より", "対し", "続き", "関し", "つき", "伴い", "基づき")


def clause_spans(sentence: Sentence, subjects: Sequence[int]) -> Iterator[tuple[int, int]]:
    """`subjects` are where the names stand that are subjects."""
    text = sentence.text
    scoreline = {at for score in SCORE.finditer(text) if _is_set_off(score) for at in (score.start() - 1, score.end())}
    start = depth = 0
    for index, (word, following) in enumerate(pairwise(sentence.words)):
        if word.pos != "補助記号" and following.start == word.end:
            continue
        depth = max(0, depth + (word.surface in _OPENING) - (word.surface in _CLOSING))
        if word.surface == "、" and index:
            ends = _closes_clause(sentence, index, has_subject=any(start <= at < word.start for at in subjects))
        elif following.start > word.end:
            ends = word.end not in scoreline and not (word.surface + following.surface).isascii()
        else:
            ends = start == 0 and text[0] + word.surface == "()"
        if ends and not depth:
            yield start, word.end
            start = following.start
    yield start, len(text)


def _is_set_off(score: re.Match[str]) -> bool:
    """西武 2-1 ロッテ is one clause, for all its spaces."""
    return score.string[score.start() - 1 : score.start()] == score.string[score.end() : score.end() + 1] == " "


def _closes_clause(sentence: Sentence, comma: int, *, has_subject: bool) -> bool:
    """Whether a comma ends a clause, and not a list's item or an opening phrase."""
    before, last, following = (sentence.words[max(0, index)] for index in (comma - 2, comma - 1, comma + 1))
    if sentence.text.endswith(_POSTPOSITIONS, 0, last.end):
        return False
    if last.pos in _INFLECTED:
        return last.surface not in _NOT_CLOSING and (last.form.startswith("連用") or last.surface == "ず")
    is_concession = last.surface in ("も", "の") and (before.pos in _INFLECTED or before.surface in ("ながら", "もの"))
    is_addition = last.surface in ("他", "ほか") and before.pos in _INFLECTED
    if last.subpos == "接続助詞" or is_concession or is_addition:
        return True
    is_event = bool(last.entity and last.entity.kind in ("record", "play")) or last.detail == "サ変可能"
    names_next = bool(following.entity and following.entity.kind == "person")
    return has_subject and (is_event or (names_next and last.pos == "名詞" and not last.entity))
