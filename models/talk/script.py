"""Replies that are written, not generated: greetings, what the bot is, questions put to it, and people in distress."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from models.talk.lexicon import document
from models.talk.persona import sentences


class Kind(NamedTuple):
    pattern: re.Pattern[str]
    replies: Sequence[str]
    brief: str = ""


def written(name: str) -> Sequence[str]:
    replies: list[str] = document("script")[name]
    return replies


def urgent_replies(line: str) -> Sequence[str]:
    return next((kind.replies for kind in _kinds("urgent") if kind.pattern.search(line)), ())


def split_greetings(line: str) -> tuple[list[Kind], str]:
    """Return the greetings that open a line, and what is left after them."""
    for kind in _kinds("greeting"):
        if found := kind.pattern.match(line):
            others, rest = split_greetings(line[found.end() :].lstrip("ーっ、。!?"))
            return [kind, *(other for other in others if other is not kind)], rest
    return [], line


def asks(line: str) -> bool:
    last, script = "".join(sentences(line)[-1:]), document("script")
    return bool(re.search(script["asking"], last)) and not re.search(script["musing"], last)


def answers_to(line: str) -> Sequence[str]:
    """The answers to a question about the bot itself, if the line ends in one."""
    last = "".join(sentences(line)[-1:])
    if not asks(line) and not re.search(document("script")["addressing"], last):
        return ()
    return next((kind.replies for kind in _kinds("question") if kind.pattern.search(last)), ())


def asks_for_fact(line: str) -> bool:
    return re.search(document("script")["of_fact"], line) is not None


def choose(replies: Sequence[str], *, said: Collection[str], seed: str) -> str:
    """Prefer a reply not said lately. The seed varies the choice, repeatably."""
    return min(replies, key=lambda reply: (any(reply in line for line in said), luck(reply, seed)))


def luck(text: str, seed: str) -> float:
    """A number from 0 to 1 that looks random, but is the same for the same texts."""
    return hashlib.blake2s(f"{seed} {text}".encode(errors="replace")).digest()[0] / 256


@cache
def _kinds(section: str) -> list[Kind]:
    return [Kind(re.compile(k["pattern"]), k["replies"], k.get("brief", "")) for k in document("script")[section]]
