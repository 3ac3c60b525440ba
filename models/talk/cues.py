"""The evidence of what a line does that needs no encoder: its wording, its topics and its main words' vectors."""

import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models.talk import script
from models.talk.lexicon import is_listed
from models.talk.line import Line
from models.talk.persona import sentences
from models.talk.text import Word
from models.vectors.blend import Vector
from models.vectors.table import VectorTable, unit

BUCKETS = 2**15
POOLS = 4
_PREDICATES = ("動詞", "形容詞", "形状詞")
_NAME = "N"


class Evidence(NamedTuple):
    words: list[Word]
    cues: list[int]  # Hashed.
    pooled: Vector
    leanings: dict[str, float]  # Added to the logits of these groups of acts.

    @classmethod
    def of(cls, line: Line, table: VectorTable) -> "Evidence":
        cues = sorted({zlib.crc32(cue.encode()) % BUCKETS for cue in _cues(line)})
        return cls(line.words, cues, _pooled(line, table), dict(_leanings(line)))


def _leanings(line: Line) -> Iterator[tuple[str, float]]:
    """What the example lines are too few to teach. The encoder, besides, learned from chats with no baseball."""
    is_of_other_things = line.nouns and not line.names and all(m.topic != "fandom" for m in line.mentions)
    yield "ball", 2 if line.is_of_baseball else -2 * line.is_polite - 2.5 * bool(is_of_other_things)
    text = "".join(token.surface for token in line.tokens)
    if text.endswith("?") and script.asks(text):
        yield "telling", -1.5
    feelings = set(_feelings(line))
    if feelings == {"glad_words False"}:
        yield "bad", -1
    if feelings and feelings <= {"trouble_words False", "glad_words True"}:
        yield "cheerful", -1


def _pooled(line: Line, table: VectorTable) -> Vector:
    """The last predicate and the last noun say most, so each has a vector beside its kind's mean."""
    pooled = []
    for words in (_predicates(line), [word for place, word in line.nouns.items() if place not in line.names]):
        vectors = [word.vector(table) for word in words] or [table.word("")]
        pooled += [vectors[-1], unit(np.sum(vectors, axis=0))]
    return np.concatenate(pooled)


def _predicates(line: Line) -> list[Word]:
    """The 見る of やってみる is none."""
    pairs = pairwise([Word(""), *line.words])
    return [word for before, word in pairs if word.pos in _PREDICATES and before.key not in ("て", "で")]


def _cues(line: Line) -> Iterator[str]:
    text = _without_names(line)
    yield from (text[at : at + size] for size in (1, 2, 3) for at in range(len(text) - size + 1))
    last = "".join(sentences(text)[-1:]).rstrip("。!")
    yield from (f"end {last[-size:]}" for size in range(1, 7))
    keys = ["^", *(word.key for word in line.words), "$"]
    yield from (f"word {key}" for key in keys)
    yield from (f"pair {first} {second}" for first, second in pairwise(keys))
    kinds = [word.key if word.pos in ("助詞", "助動詞", "補助記号") else word.pos for word in line.words]
    yield from (f"form {kinds[-size:]}" for size in range(1, 5))
    verb = "".join(word.key for word in _predicates(line)[-1:])
    yield from (cue for m in line.mentions for cue in (f"topic {m.topic}", f"topic {m.topic} {verb}"))
    yield from (f"feeling {feeling}" for feeling in _feelings(line))
    yield f"fan {line.is_of_baseball}"
    yield f"asks {script.asks(text)}"
    yield f"length {len(line.words).bit_length()}"


def _without_names(line: Line) -> str:
    """One letter stands for any name that has no topic, so that all players read alike."""
    surfaces = [token.surface for token in line.tokens]
    for place in line.names - {mention.place for mention in line.mentions}:
        size = len(line.nouns[place].tokens)
        surfaces[place - size + 1 : place + 1] = [_NAME] + [""] * (size - 1)
    return "".join(surfaces)


def _feelings(line: Line) -> Iterator[str]:
    for at, token in enumerate(line.tokens):
        is_negated = any(later.lemma in ("ない", "無い", "ず", "へん") for later in line.tokens[at + 1 : at + 3])
        kinds = (kind for kind in ("trouble_words", "glad_words") if is_listed(token, kind))
        yield from (f"{kind} {is_negated}" for kind in kinds)
