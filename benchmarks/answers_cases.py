"""Questions with their right answers, and the rule that judges a reply."""

import gzip
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Exchange, Reply, Utterance

Verdict = Literal["right", "missed", "misleading"]
_MAX_CHARS, _MAX_SOURCES = 140, 2


class Case(msgspec.Struct, frozen=True):
    """A right answer cites one of `articles`, and has a string of each `must` group and none of `must_not`."""

    at: datetime
    turns: tuple[str, ...]
    expect: Literal["answer", "no_answer", "chat"] = "answer"
    tag: str = ""
    articles: tuple[str, ...] = ()
    must: tuple[tuple[str, ...], ...] = ()
    must_not: tuple[str, ...] | None = None

    def play(self, dialogue: Dialogue) -> Reply:
        return self.history(dialogue, self.turns)[-1].reply

    def history(self, dialogue: Dialogue, turns: Sequence[str], before: Sequence[Exchange] = ()) -> list[Exchange]:
        history = list(before)
        for text in turns:
            utterance = Utterance(str(len(history)), "fan", text, self.at)
            history.append(Exchange(utterance, dialogue.respond(utterance, history)))
        return history

    def judge(self, reply: Reply) -> Verdict:
        """A reply is misleading when it is given as an answer and is not the answer."""
        return self.judge_text(reply.kind, reply.text, [source.id for source in reply.sources])

    def judge_text(self, kind: str, text: str, cited: Sequence[str], *, any_length: bool = False) -> Verdict:
        if kind != "answer":
            wanted = {"no_answer": ("related", "none"), "chat": ("chat",)}.get(self.expect, ())
            return "right" if kind in wanted else "missed"
        text = comparable(text)
        is_clean = not any(comparable(word) in text for word in self.must_not or ())
        if self.expect != "answer" or not (self.is_met_by(text) and is_clean and set(cited) & set(self.articles)):
            return "misleading"
        return "right" if any_length or (len(text) <= _MAX_CHARS and len(set(cited)) <= _MAX_SOURCES) else "missed"

    def is_met_by(self, text: str) -> bool:
        text = comparable(text)
        return all(any(comparable(word) in text for word in group) for group in self.must)


def read_cases(path: Path) -> list[Case]:
    data = path.read_bytes()
    return msgspec.json.Decoder(Case).decode_lines(gzip.decompress(data) if path.suffix == ".gz" else data)


def comparable(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(str.maketrans("―−–—‐", "-----"))
