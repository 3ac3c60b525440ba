"""Whether a message asks about the news or is small talk, by logistic regression over how it is put."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, Self

import msgspec

from knowledge.questions.records import Question

# Whether there is a thread to go on from, and whether the message's words are near to its stories.
Thread = Literal["", "near", "far"]

WEIGHTS = Path(__file__).with_name("intent.json")
_CONTENT = re.compile(r"[^ぁ-んー?!、。 ]+")


class Intent:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights

    @classmethod
    def load(cls) -> Self:
        return cls(msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, float]))

    def chance_of_asking(self, question: Question, thread: Thread) -> float:
        odds = sum(self._weights.get(sign, 0.0) for sign in set(signs_of(question, thread)))
        return 0.5 + math.tanh(odds / 2) / 2


def signs_of(question: Question, thread: Thread) -> Iterator[str]:
    """Each state counts alone and in each context, since 誰？ means more after an answer than out of the blue."""
    subject = "person" if question.names else "team" if question.teams else "name" * question.has_subject
    text = _CONTENT.sub("_", question.text.strip())  # Names and nouns all look alike.
    body = text.rstrip("?!。、ー ")
    states = [
        f"gap:{question.gap}",
        f"day:{question.day is not None}",
        f"domain:{question.is_of_domain}",
        f"needs:{min(len(question.firm_needs), 4)}",
        f"length:{min(len(question.text) // 6, 7)}",
        f"mark:{text[len(body) :][-1:]}",
        *(f"cue:{cue}" for cue in question.cues),
        *(f"end:{body[-length:]}" for length in (1, 2)),
    ]
    contexts = ["", f"subject:{subject}", f"thread:{thread}", f"wh:{bool(question.gap)}", f"marked:{'?' in text}"]
    contexts += [f"named:{question.has_subject or question.is_of_domain} wh:{bool(question.gap)}"]
    yield from (f"{context} {state}" for context in contexts for state in states)
    yield f"subject:{subject} thread:{thread} domain:{question.is_of_domain}"
    yield from (f"end:{body[-length:]}" for length in (3, 4, 5))
    yield from (f"^{text}$"[start : start + length] for length in (2, 3) for start in range(len(text) + 3 - length))
    yield from (f"word:{need.terms[0]}" for need in question.needs if need.kind not in ("name", "number"))
