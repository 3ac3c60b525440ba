"""Replies that are written, not generated: greetings, what the bot is, questions put to it, and people in distress."""

import re
import zlib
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


def answers_to(line: str) -> Sequence[str]:
    """People answer a question from their own lives, so the generator has no honest answer to learn."""
    last, script = "".join(sentences(line)[-1:]), document("script")
    asks = re.search(script["asking"], last) and not re.search(script["musing"], last)
    if not asks and not re.search(script["addressing"], last):
        return ()
    return next(kind.replies for kind in _kinds("question") if kind.pattern.search(last))


def seeks_agreement(line: str) -> bool:
    return re.search(document("script")["agreeing"], line) is not None


def choose(replies: Sequence[str], *, topic: str, said: Collection[str], seed: str) -> str:
    """Prefer a reply not said lately, then one with the topic. The seed varies the choice, repeatably."""
    usable = [reply for reply in replies if topic or "{topic}" not in reply]
    start = zlib.crc32(seed.encode(errors="replace")) % len(usable)
    turned = [(reply.replace("{topic}", topic), "{topic}" in reply) for reply in usable[start:] + usable[:start]]
    return min(turned, key=lambda reply: (any(reply[0] in line for line in said), not reply[1]))[0]


@cache
def _kinds(section: str) -> list[Kind]:
    return [Kind(re.compile(k["pattern"]), k["replies"], k.get("brief", "")) for k in document("script")[section]]
